"""The package's own thread, which does all calls in turn.

Kokkos wants its calls from the thread that started it. And OpenMP keeps a team and a thread count for each
thread that starts one, so those of NumPy and scikit-learn stay as they are. The caller only waits, and so can
draw the progress and hear Ctrl-C.
"""

import atexit
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock, Thread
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
    """Unlike a ThreadPoolExecutor, it still serves other threads once the main one has ended."""

    def __init__(self) -> None:
        self._running: tuple[_core.Watch, Future[Any]] | None = None
        self.renew()

    def renew(self) -> None:
        """Also for the child of a fork, which has no thread but the one that forked."""
        self._is_broken = self._running is not None
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._thread = Thread(target=self._serve, name="komet", daemon=True)
        self._starting = Lock()

    def stop(self) -> None:
        """Python must not end under a call."""
        if (running := self._running) and not self._is_broken:
            running[0].cancel()
            running[1].exception()

    def _serve(self) -> None:
        while True:
            self._calls.get()()

    def _submit(self, work: Callable[[_core.Watch], T], watch: _core.Watch) -> Future[T]:
        future: Future[T] = Future()

        def call() -> None:
            if not future.set_running_or_notify_cancel():
                return
            self._running = watch, future
            try:
                finish = partial(future.set_result, work(watch))
            except BaseException as error:
                finish = partial(future.set_exception, error)
            self._running = None
            finish()

        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
        self._calls.put(call)
        return future

    def run(self, work: Callable[[_core.Watch], T], quiet: bool) -> T:
        if self._is_broken:
            raise RuntimeError(
                "this process was forked during a call of Komet's, and so cannot make one; "
                'fork between calls, or start processes with multiprocessing\'s "spawn" or "forkserver"'
            )
        watch = _core.Watch()
        line = ProgressLine(not quiet)
        future = self._submit(work, watch)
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
os.register_at_fork(after_in_child=worker.renew)
atexit.register(worker.stop)
