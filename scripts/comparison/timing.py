"""Times Komet's commands and its peers. All of it works in the current folder."""

import csv
import filecmp
import json
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy
from scipy.spatial.distance import pdist

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/openmp/bin"

# The folder, name and vectors of each input.
INPUTS = [
    *[(".", name, 12000) for name in ("array", "array_missing", "expression", "counts")],
    *[("small", name, 4000) for name in ("array", "array_missing", "sequencing", "expression")],
    *[("status", name, 6000) for name in ("array", "array_missing")],
    (".", "sequencing", 40000),
    (".", "triples", 800),
    (".", "triples_missing", 800),
    (".", "triples_many", 2400),
]
JOBS = [
    "ccc array.bed --threshold 0.7",
    "ccc array_missing.bed --threshold 0.7",
    "ccc sequencing.bed --threshold 0.7",
    "ccc 1kg.bed --threshold 0.65",
    "duo expression.npy --middle missing --threshold 0.7",
    "ccc triples.bed --way 3 --threshold 0.35",
    "ccc triples_missing.bed --way 3 --threshold 0.35",
    "ccc triples_many.bed --way 3 --threshold 0.35",
    "ps expression.npy --threshold 0.8",
    "ps counts.npy --threshold 0.8",
    "ld array.bed --threshold 0.7",
    "ld array_missing.bed --threshold 0.7",
    "ld sequencing.bed --threshold 0.7",
    "epistasis status/array.bed",
    "epistasis status/array_missing.bed",
    "ccc small/array.bed --threshold 0.7 --kernel portable",
    "ps small/expression.npy --threshold 0.8 --kernel portable",
    "ccc small/array.bed --threshold 0.7 --kernel blas",
]
# Unpruned, these take too long to repeat.
LONG_INPUTS = {"sequencing.bed", "triples_many.bed"}


@dataclass(frozen=True)
class Run:
    label: str
    kind: str  # peer, unpruned or pruned
    comparisons: float
    seconds: float
    peak_bytes: int = 0


def run(*words: str | int | Path) -> tuple[str, float]:
    """Returns what the command printed, and its seconds."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: this command failed: {' '.join(map(str, words))}\n{done.stdout}{done.stderr}")
    return done.stdout, time.perf_counter() - start


def make_inputs(shrink: int, real: Path) -> None:
    for folder, name, vectors in INPUTS:
        run(PROGRAMS / "komet", "generate", name, "--vectors", vectors // shrink, "-o", folder)
    # The samples are drawn alike, so every other one is as random a status as any.
    for fam in Path("status").glob("*.fam"):
        lines = fam.read_text().splitlines()
        fam.write_text("".join(f"{line.removesuffix('-9')}{1 + row % 2}\n" for row, line in enumerate(lines)))
    for suffix in (".bed", ".bim", ".fam") if real.exists() else ():
        Path("1kg" + suffix).symlink_to(real.with_suffix(suffix))


def time_job(job: str, komets: list[Path], with_long: bool) -> Iterator[tuple[Path, Run]]:
    """Unpruned and pruned, with each program in turn. All must write the same bytes."""
    words = job.split()
    kinds = ["unpruned"] if with_long or words[1] not in LONG_INPUTS else []
    kinds += [] if "--kernel" in words or words[0] == "epistasis" else ["pruned"]
    output = "first.tsv"
    for kind in kinds if Path(words[1]).exists() else []:
        for komet in komets:
            pruning = ["--no-prune"] if kind == "unpruned" else []
            _, seconds = run(komet, *words, *pruning, "-o", output, "--report", "report.json", "--quiet")
            if not filecmp.cmp("first.tsv", output, shallow=False):
                sys.exit(f"error: {kind}, {komet} {job} wrote other bytes. Both are in {Path.cwd()}")
            output = "later.tsv"
            report = json.loads(Path("report.json").read_text())
            comparisons = report["counts"]["comparisons"]
            yield komet, Run(f"`{job}`", kind, comparisons, seconds, report["peak_memory_bytes"])


def find_peers() -> None:
    source = ROOT / "scripts/comparison/int8_gemm.cpp"
    command = ["c++", "-std=c++20", "-O2", str(source), "-ldnnl", "-o", "int8_gemm"]
    if subprocess.run(command, capture_output=True, check=False).returncode != 0:
        print("==> Leaving out oneDNN, which could not be had", file=sys.stderr)
    for version in (1, 2):
        if not os.environ.get(f"KOMET_PLINK{version}"):
            print(f"==> Leaving out PLINK {version}; name yours in KOMET_PLINK{version}", file=sys.stderr)


def time_plink(plink: str, stem: str, statistic: str, options: str) -> Run:
    variants, samples = (len(Path(stem + suffix).read_text().splitlines()) for suffix in (".bim", ".fam"))
    options += f" --threads {os.environ['OMP_NUM_THREADS']} --out plink"
    _, seconds = run(plink, "--bfile", stem, *options.split())
    label = f"PLINK {run(plink, '--version')[0].split()[1]}, {statistic} of `{stem}.bed`"
    return Run(label, "peer", variants * (variants - 1) * samples / 2, seconds)


def time_peers(shrink: int) -> Iterator[Run]:
    """The first is the yardstick."""
    printed, _ = run(
        PROGRAMS / "komet_benchmarks", "--benchmark_filter=yardstick/ssyrk", "--benchmark_format=csv"
    )
    row = next(row for row in csv.reader(printed.splitlines()) if "ssyrk" in row[0])
    seconds = float(row[2]) / 1000
    yield Run("OpenBLAS `ssyrk`, bare", "peer", seconds * float(row[-1]), seconds)

    if Path("int8_gemm").exists():
        comparisons, seconds = map(float, run("./int8_gemm", 4096 // shrink)[0].split())
        yield Run("oneDNN int8 GEMM, bare", "peer", comparisons, seconds)
    if plink := os.environ.get("KOMET_PLINK2"):
        for name in ("array", "array_missing", "sequencing"):
            yield time_plink(plink, f"small/{name}", "r²", "--r2-unphased inter-chr --ld-window-r2 0.7")
    if plink := os.environ.get("KOMET_PLINK1"):
        yield time_plink(plink, "status/array", "BOOST", "--fast-epistasis boost --allow-no-sex")

    rows = numpy.load("small/expression.npy")[: 1200 // shrink].astype(float)
    seconds = timeit.timeit(lambda: pdist(rows, "braycurtis"), number=1)
    yield Run("SciPy `pdist`, Bray-Curtis, one thread", "peer", rows.size * (len(rows) - 1) / 2, seconds)
