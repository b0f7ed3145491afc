"""Runs Komet on one input, and holds its rows against the truth."""

import csv
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .shapes import Data

CLASSES = ("near", "far", "between")
PER_CHROMOSOME = 400
SPACING = 10_000


@dataclass
class Outcome:
    found: int
    links: int
    rows: Counter[str]
    """By class; a table's are all `near`."""
    false_rows: Counter[str]

    def false_share(self, kind: str) -> float:
        return self.false_rows[kind] / max(self.rows[kind], 1)


def write_input(data: Data, folder: Path) -> Path:
    if data.command != "ccc":
        np.save(folder / "input.npy", data.cells.astype(np.float64))
        return folder / "input.npy"
    variants, samples = data.cells.shape
    codes = np.array([3, 2, 0, 1], np.uint8)[np.pad(data.cells.astype(int), ((0, 0), (0, -samples % 4)))]
    packed = (codes.reshape(variants, -1, 4) << np.arange(0, 8, 2, dtype=np.uint8)).sum(2, dtype=np.uint8)
    (folder / "input.bed").write_bytes(b"\x6c\x1b\x01" + packed.tobytes())
    places = (divmod(variant, PER_CHROMOSOME) for variant in range(variants))
    (folder / "input.bim").write_text(
        "".join(f"{c + 1} v{c}_{place} 0 {SPACING * (place + 1)} G A\n" for c, place in places)
    )
    (folder / "input.fam").write_text("".join(f"s{s} s{s} 0 0 0 -9\n" for s in range(samples)))
    return folder / "input.bed"


def class_of(row: dict[str, str]) -> str:
    if row.get("chrom_i") != row.get("chrom_j"):
        return "between"
    return "far" if abs(int(row.get("pos_i", 0)) - int(row.get("pos_j", 0))) > 1_000_000 else "near"


def search(data: Data, path: Path) -> Outcome:
    command = ["komet", data.command, str(path), "--fdr", "0.05", "--quiet"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    outcome = Outcome(0, len(data.links), Counter(), Counter())
    pairs = set()
    for row in csv.DictReader(text.splitlines(), delimiter="\t"):
        i, j = int(row["i"]), int(row["j"])
        pairs.add((i, j))
        outcome.rows[class_of(row)] += 1
        outcome.false_rows[class_of(row)] += int(data.families[i] != data.families[j])
    outcome.found = len(pairs & data.links)
    return outcome
