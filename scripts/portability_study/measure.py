"""Runs the workloads with one preset's programs. Each rate is the best of the rounds."""

import csv
import hashlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from .agreement import agree
from .machine import processor, run
from .results import Failure, Measurement, Platform
from .workloads import EIGENVALUES, LATTICE, LAYOUTS, SEARCHES, Search, Size


def make_inputs(programs: Path, size: Size, folder: Path) -> None:
    for way, vectors in ((2, size.pair_vectors), (3, size.triple_vectors)):
        shape = ("--vectors", vectors, "--samples", size.samples)
        run(programs / "komet", "generate", "array", "expression", *shape, "-o", folder / str(way))
    # NumPy keeps this generator's stream the same in every release.
    half = np.random.RandomState(1).uniform(-1, 1, (size.order, size.order))
    np.save(folder / "matrix.npy", half + half.T)


@dataclass(frozen=True)
class Bench:
    programs: Path
    size: Size
    folder: Path
    threads: str

    def run(self, *command: object) -> str:
        """Otherwise a Serial build's BLAS would take all the cores."""
        return run(
            *command, environment=dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), self.threads)
        )

    def ceilings(self) -> dict[str, float]:
        """For each product, the rate of its fastest method."""
        options = ("--benchmark_filter=^ceiling/", "--benchmark_repetitions=5", "--benchmark_format=json")
        rates: dict[str, float] = {}
        for one in json.loads(self.run(self.programs / "komet_benchmarks", *options))["benchmarks"]:
            if one.get("error_occurred"):
                raise Failure(f"the benchmark {one['name']} failed: {one['error_message']}")
            if one["run_type"] == "iteration":
                product = one["name"].split("/")[1]
                rates[product] = max(rates.get(product, 0), one["comparisons"])
        return rates

    def search(self, search: Search, kernel: str, layout: str, ceiling: float) -> Measurement:
        rows, report = self.folder / "rows.tsv", self.folder / "report.json"
        job = (search.metric, self.folder / str(search.way) / search.input, "--way", search.way)
        options = ("--threshold", search.threshold, "--no-prune", "--kernel", kernel, "--layout", layout)
        middle = ("--middle", "missing") if search.metric == "duo" else ()
        self.run(self.programs / "komet", *job, *options, *middle, "-o", rows, "--report", report)
        facts = json.loads(report.read_bytes())
        if facts["counts"]["rows"] == 0:
            raise Failure(f"{search.name} gave no rows to compare")
        rate = facts["counts"]["comparisons"] / (facts["seconds"]["multiply"] + facts["seconds"]["select"])
        digest = hashlib.sha256(rows.read_bytes()).hexdigest()
        return Measurement(search.name, f"{kernel} {layout}", rate, ceiling, "comparisons/s", digest)

    def eigenvalues(self, route: str, multiply_adds: float) -> Measurement:
        start = time.perf_counter()
        values = self.run(
            self.programs / "komet", "eig", self.folder / "matrix.npy", "--route", route
        ).split()
        rate = 4 / 3 * self.size.order**3 / (time.perf_counter() - start)
        some = [float(value) for value in values[:: len(values) // 20]]
        return Measurement(EIGENVALUES, route, rate, 2 * multiply_adds, "flop/s", some)

    def lattice(self, layout: str) -> Measurement:
        program, gauge = self.programs / "komet-lattice", self.folder / "gauge.nersc"
        form = ("--layout", layout, "--precision", "double", "--links", 18)
        timed = self.run(program, "bench", "--lattice", self.size.lattice, "--seconds", 0.5, *form)
        (rates,) = csv.DictReader(timed.splitlines(), delimiter="\t")
        self.run(program, "generate", gauge, "--lattice", "4x4x4x8", "--seed", 1)
        pion = self.run(program, "pion", gauge, "--kappa", 0.12, "--time-boundary", "antiperiodic", *form)
        values = [float(line["value"]) for line in csv.DictReader(pion.splitlines(), delimiter="\t")]
        rate, ceiling = (1e9 * float(rates[column]) for column in ("hop_gbytes", "triad_gbytes"))
        return Measurement(LATTICE, layout, rate, ceiling, "bytes/s", values)

    def one_round(self, kernels: dict[str, list[str]]) -> Iterator[Measurement]:
        ceilings = self.ceilings()
        for search in SEARCHES:
            ceiling = max(ceilings.get(product, 0) / count for product, count in search.products.items())
            for kernel in (name for name, metrics in kernels.items() if search.metric in metrics):
                for layout in LAYOUTS:
                    yield self.search(search, kernel, layout, ceiling)
        for route in ("one-stage", "two-stage"):
            yield self.eigenvalues(route, ceilings["doubles"])
        yield from map(self.lattice, LAYOUTS)


def best_of(rounds: tuple[Measurement, ...]) -> Measurement:
    best = max(rounds, key=lambda one: one.rate)
    if not all(agree(best.answer, one.answer) for one in rounds):
        raise Failure(f"{best.workload}: {best.variant} gave another answer when it was run again")
    return best


def measure_platform(programs: Path, size: Size, folder: Path, machine: str, preset: str) -> Platform:
    facts, kernel_lines = run(programs / "komet", "info").split("\n\n")
    about = {"processor": processor(), "date": date.today().isoformat()}
    for name, value in (line.split(maxsplit=1) for line in facts.splitlines()):
        if name in ("komet", "backend", "card", "Kokkos", "threads"):
            about[name] = value
    if about.get("card", "").startswith("none: "):
        raise Failure(f"{preset} cannot be timed, since {about['card'].removeprefix('none: ')}")
    # `simd` stands for the best of the instruction sets that are listed after it.
    listed = (line.split() for line in kernel_lines.splitlines()[1:])
    kernels = {name: metrics.split(",") for name, metrics, *_ in listed if not name.startswith("simd-")}

    bench = Bench(programs, size, folder, about["threads"])
    rounds = [list(bench.one_round(kernels)) for _ in range(size.rounds)]
    ceilings: dict[str, float] = {}
    for one in (one for each in rounds for one in each):
        ceilings[one.workload] = max(ceilings.get(one.workload, 0), one.ceiling)
    best = map(best_of, zip(*rounds, strict=True))
    return Platform(machine, preset, about, [replace(one, ceiling=ceilings[one.workload]) for one in best])
