"""How much memory a result may take."""

import re
from pathlib import Path

from . import _core


def _bytes_in(file: str, entry: str) -> int | None:
    try:
        found = re.search(rf"^{entry}:\s*(\d+) kB", Path(file).read_text(errors="replace"), re.MULTILINE)
    except OSError:
        return None
    return int(found[1]) * 1024 if found else None


def free_memory() -> int:
    """What this process may still take. Linux would grant more, and then end the process that uses it."""
    left = max(_core.allowed_memory() - (_bytes_in("/proc/self/status", "RssAnon") or 0), 0)
    available = _bytes_in("/proc/meminfo", "MemAvailable")
    return left if available is None else min(left, available)
