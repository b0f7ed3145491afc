"""The package's own thread, which does all calls in turn.

Kokkos wants its calls from the thread that started it. And OpenMP keeps a team and a thread count for each
thread that starts one, so those of NumPy and scikit-learn stay as they are. The caller only waits, and so can
draw the progress and hear Ctrl-C.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from . import _core
from ._progress import ProgressLine

T = TypeVar("T")

_POLL_SECONDS = 0.1
# Reading a file cannot be cancelled. After so long, the caller leaves such a call to end by itself.
_STOP_SECONDS = 2.0


def _ends_within(future: Future[Any], seconds: float) -> bool:
    with suppress(TimeoutError):
        future.exception(seconds)
    return future.done()


class _Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "komet")
        self._is_busy = False
        self._is_broken = False

    def renew_in_child(self) -> None:
        """A fork copies no thread but its caller's."""
        self._thread = ThreadPoolExecutor(1, "komet")
        self._is_broken = self._is_busy

    def _do(self, work: Callable[[_core.Watch], T], watch: _core.Watch) -> T:
        self._is_busy = True
        try:
            return work(watch)
        finally:
            self._is_busy = False

    def run(self, work: Callable[[_core.Watch], T], quiet: bool) -> T:
        if self._is_broken:
            raise RuntimeError(
                "this process was forked during a call of Komet's, and so cannot make one; "
                'fork between calls, or start processes with multiprocessing\'s "spawn" or "forkserver"'
            )
        watch = _core.Watch()
        line = ProgressLine(not quiet)
        future = self._thread.submit(self._do, work, watch)
        try:
            while not _ends_within(future, _POLL_SECONDS):
                line.show(*watch.progress())
        except BaseException:
            watch.cancel()
            if not future.cancel():
                _ends_within(future, _STOP_SECONDS)
            raise
        finally:
            line.wipe()
        return future.result()


worker = _Worker()
os.register_at_fork(after_in_child=worker.renew_in_child)
