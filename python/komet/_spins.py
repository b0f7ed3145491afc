"""How long OpenMP's threads spin before they sleep, as in apps/program/short_spins.cpp."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def short_spins() -> Iterator[None]:
    """libgomp reads its settings once, as it is loaded. Programs that start later do not see this one."""
    if "GOMP_SPINCOUNT" in os.environ or "OMP_WAIT_POLICY" in os.environ:
        yield
        return
    os.environ["GOMP_SPINCOUNT"] = "3000"
    try:
        yield
    finally:
        del os.environ["GOMP_SPINCOUNT"]
