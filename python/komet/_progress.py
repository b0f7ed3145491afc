"""One line of progress, redrawn in place."""

import os
import sys
import time

from . import _core

_BAR_WIDTH = 16


def _can_redraw() -> bool:
    is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    is_terminal = hasattr(sys.stderr, "isatty") and sys.stderr.isatty()
    return is_notebook or (is_terminal and os.environ.get("TERM") != "dumb")


class ProgressLine:
    """It shows only on a terminal or in a notebook."""

    def __init__(self, wanted: bool) -> None:
        self._is_visible = wanted and _can_redraw()
        self._width = 0
        self._stage = ""
        self._first: tuple[float, int] | None = None

    def show(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or total == 0:
            self._stage, self._first = stage, None
        if total == 0:
            self._draw(stage and f"{stage}...")
            return
        self._first = self._first or (time.monotonic(), done)
        line = f"{stage} [{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {100 * done // total:2}%"
        if done > self._first[1]:
            pace = (time.monotonic() - self._first[0]) / (done - self._first[1])
            line += f"  {_core.duration_text(pace * (total - done))} left"
        self._draw(line)

    def wipe(self) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        # Spaces cover the last line, since a notebook knows no code for erasing one.
        if self._is_visible and (line or self._width):
            print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._width = len(line)
