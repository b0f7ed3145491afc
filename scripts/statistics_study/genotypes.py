"""A .bed, and runs on it. All of it works in the current folder."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass
class Run:
    report: dict[str, Any]
    columns: dict[str, Floats]

    def by_pair(self, column: str) -> dict[tuple[int, int], float]:
        rows = zip(self.columns["i"], self.columns["j"], self.columns[column], strict=True)
        return {(int(i), int(j)): float(value) for i, j, value in rows}


class Genotypes:
    def __init__(self, bed: Path) -> None:
        self.bed = bed
        variants = [line.split() for line in bed.with_suffix(".bim").read_text().splitlines()]
        self.chromosomes = [variant[0] for variant in variants]
        self.ids = [variant[1] for variant in variants]
        self.samples = [
            " ".join(line.split()[:2]) for line in bed.with_suffix(".fam").read_text().splitlines()
        ]
        packed = np.fromfile(bed, np.uint8, offset=3).reshape(len(self.ids), -1, 1)
        codes = (packed >> np.arange(0, 8, 2, dtype=np.uint8) & 3).reshape(len(self.ids), -1)
        self.copies: Floats = np.array([2, np.nan, 1, 0])[codes[:, : len(self.samples)]]

    def write_sheet(self, name: str, columns: Floats) -> None:
        """`columns` has a row for each sample."""
        header = " ".join(["FID IID", *(f"C{number}" for number in range(columns.shape[1]))])
        rows = zip(self.samples, columns, strict=True)
        lines = [" ".join([sample, *(f"{value:.17g}" for value in row)]) for sample, row in rows]
        Path(name).write_text("\n".join([header, *lines]) + "\n")

    def write_status(self, is_case: NDArray[np.bool_]) -> None:
        self.write_sheet("status.txt", np.where(is_case, 2.0, 1.0)[:, None])

    def komet(self, metric: str, options: str) -> Run:
        outputs = "-o rows.tsv --report run.json --quiet"
        subprocess.run(["komet", metric, self.bed, *f"{options} {outputs}".split()], check=True)
        header, *rows = (line.split("\t") for line in Path("rows.tsv").read_text().splitlines())
        numeric = [
            (place, name) for place, name in enumerate(header) if not name.startswith(("id_", "chrom_"))
        ]
        columns = {name: np.array([row[place] for row in rows], float) for place, name in numeric}
        return Run(json.loads(Path("run.json").read_text()), columns)

    def plink(self, program: str, options: str, result: str) -> list[dict[str, str]]:
        command = [program, "--bfile", str(self.bed.with_suffix("")), "--out", "plink", *options.split()]
        subprocess.run(command, check=True, capture_output=True)
        header, *rows = (line.split() for line in Path("plink" + result).read_text().splitlines())
        return [dict(zip(header, row, strict=True)) for row in rows]
