#!/usr/bin/env python3
"""Checks what may include what, that the manual lists the public headers, and that it quotes the examples."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each folder of the library, and those that it may include. CMake's targets hold the same.
LAYERS = {
    "core": set(),
    "comm": {"core"},
    "io": {"core"},
    "metrics": {"core", "comm"},
    "eigen": {"core", "comm"},
    "lattice": {"core", "comm"},
    "analysis": {"core", "comm", "io", "metrics", "eigen"},
    "run": {"core", "comm", "io", "metrics", "eigen", "analysis"},
}
# The folders of metrics/detail, from the bottom. Each may include those of an earlier group.
METRICS_LAYERS = [
    {"kernels"},
    {"selection", "blocks"},
    {"tiles"},
    {"tables", "ps", "ld", "epistasis"},
    {"scores"},
    {"driver"},
]
# The public headers of metrics/ that hold only data, and so lie below all of those.
METRICS_DATA = {"forecast.hpp", "metrics.hpp", "settings.hpp", "summary.hpp"}
# ViewSource is a template that needs it.
INSTALLED_DETAIL = "core/detail/host_view.hpp"

Includes = dict[str, list[str]]


def read_includes(root: Path) -> Includes:
    """Names each file as it is included, less `komet/`, and gives what it includes."""
    includes = {}
    for folder in [*LAYERS, "apps", "python", "examples"]:
        base = root / "solvers" if folder in ("eigen", "lattice") else root
        for path in sorted((base / folder).rglob("*.[ch]pp")):
            found = re.findall(r'^\s*#\s*include\s*[<"](.*)[>"]', path.read_text(), re.MULTILINE)
            includes[path.relative_to(base).as_posix()] = found
    return includes


def is_public(name: str) -> bool:
    return name.endswith(".hpp") and name.split("/")[0] in LAYERS and "/detail/" not in name


def metrics_level(name: str) -> int:
    parts = name.split("/")
    if len(parts) == 2 and parts[1] in METRICS_DATA:
        return -1
    if len(parts) <= 3:
        return len(METRICS_LAYERS)
    for level, folders in enumerate(METRICS_LAYERS):
        if parts[2] in folders:
            return level
    sys.exit(f"{name}: give its folder a place in METRICS_LAYERS of scripts/check_layout.py")


def why_not(name: str, other: str) -> str:
    """Empty if the file may include the other, which is Komet's too."""
    folder, other_folder = name.split("/")[0], other.split("/")[0]
    if "/detail/" in other and (folder not in LAYERS or (is_public(name) and other != INSTALLED_DETAIL)):
        return "which is not public"
    if folder in LAYERS and other_folder not in {folder, *LAYERS[folder]}:
        return "of a folder that is not below its own"
    if folder == other_folder == "metrics" and name.split("/")[:3] != other.split("/")[:3]:
        level, other_level = metrics_level(name), metrics_level(other)
        if other_level > level or (other_level == level and 0 <= level < len(METRICS_LAYERS)):
            return "of a layer that is not below its own"
    return ""


def all_included(name: str, includes: Includes) -> set[str]:
    own = {other.removeprefix("komet/") for other in includes.get(name, [])}
    return own.union(*(all_included(other, includes) for other in own))


def include_faults(includes: Includes) -> Iterator[str]:
    for name, others in includes.items():
        for other in others:
            if not other.startswith("komet/") and ("../" in other or "detail/" in other):
                yield f"{name} includes {other}; write it as <komet/...>"
            elif other.startswith("komet/") and (why := why_not(name, other.removeprefix("komet/"))):
                yield f"{name} includes <{other}>, {why}"
        if name.startswith("run/") and is_public(name):
            for other in sorted(all_included(name, includes)):
                if other.startswith("Kokkos") or other == "mpi.h":
                    yield f"{name} leads to <{other}>; the headers of run/ need neither Kokkos nor MPI"


def manual_faults(root: Path, includes: Includes) -> Iterator[str]:
    library = (root / "docs/library.md").read_text()
    for name in filter(is_public, includes):
        if f"`{name}`" not in library:
            yield f"{name} is not in docs/library.md; list it there, or move it into a folder named detail"
    manual = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    patterns = ["*.cpp", "*/CMakeLists.txt", "python/*.py"]
    for example in [path for pattern in patterns for path in (root / "examples").glob(pattern)]:
        if example.read_text() not in manual:
            yield f"the manual does not quote {example.relative_to(root)} as it is now"


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    includes = read_includes(root)
    faults = [*include_faults(includes), *manual_faults(root, includes)]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
