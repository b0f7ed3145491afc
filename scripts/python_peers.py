"""The measurements of scripts/benchmark-python."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any, TypeVar

import anndata
import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.spatial.distance import pdist
from sklearn.neighbors import NearestNeighbors

import komet

T = TypeVar("T")
NEIGHBORS = 15
THREADS = len(os.sched_getaffinity(0))


def timed(work: Callable[[], T], runs: int = 1) -> tuple[T, float]:
    """The last result, and the median of the seconds."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, statistics.median(seconds)


def report(job: str, own: float, peer: str, other: float, difference: float) -> None:
    print(f"{job}: {own:.2f} s; {peer} {other:.1f} s, {other / own:.1f} times that; within {difference:.1e}")
    if not difference <= 1e-6:
        sys.exit(f"{job} does not agree with {peer}")


def distances(name: str, table: NDArray[Any], runs: int) -> None:
    expected, other = timed(lambda: pdist(table, "braycurtis"))
    found, own = timed(lambda: komet.pdist(table, threads=THREADS, quiet=True), runs)
    report(f"pdist of {name}", own, "SciPy", other, np.abs(found - expected).max())


def neighbors(name: str, table: NDArray[Any], runs: int) -> None:
    search = NearestNeighbors(n_neighbors=NEIGHBORS, metric="braycurtis", algorithm="brute", n_jobs=THREADS)
    (expected, _), other = timed(lambda: search.fit(table).kneighbors())
    graph, own = timed(
        lambda: komet.ps(table, neighbors=NEIGHBORS, threads=THREADS, quiet=True).to_neighbors(), runs
    )
    found = graph.data.reshape(-1, NEIGHBORS + 1)[:, 1:]
    report(f"neighbours of {name}", own, "scikit-learn", other, np.abs(found - expected).max())


def sparse() -> None:
    random = np.random.default_rng(1)
    parts = [
        scipy.sparse.csr_matrix(
            (random.random((1000, 20_000)) < 0.05) * random.geometric(0.4, (1000, 20_000))
        )
        for _ in range(50)
    ]
    anndata.AnnData(scipy.sparse.vstack(parts, dtype=np.float32)).write_h5ad("cells.h5ad")
    command = f"komet ps cells.h5ad --neighbors {NEIGHBORS} -o graph.tsv --report report.json --quiet"
    _, seconds = timed(lambda: subprocess.run(command.split(), check=True))
    peak = json.loads(Path("report.json").read_text())["peak_memory_bytes"]
    print(f"neighbours of a sparse 50,000 x 20,000, 5% filled: {seconds:.1f} s, {peak / 1e9:.2f} GB")


def main() -> None:
    on_tables = {"distances": distances, "neighbors": neighbors}
    parser = argparse.ArgumentParser(prog="scripts/benchmark-python")
    parser.add_argument("--runs", type=int, default=5, help="of Komet's; the others run once")
    parser.add_argument("parts", nargs="*", default=[*on_tables, "sparse"])
    asked = parser.parse_args()
    if unknown := set(asked.parts) - {*on_tables, "sparse"}:
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        subprocess.run(["komet", "generate", "expression", "counts", "--quiet"], check=True)
        for part in asked.parts:
            if part == "sparse":
                sparse()
                continue
            for name in ("expression", "counts"):
                on_tables[part](name, np.load(f"{name}.npy"), asked.runs)


if __name__ == "__main__":
    main()
