"""Holds LD and epistasis against other programs, and measures the two rules of epistasis."""

import argparse
import contextlib
import tempfile
from pathlib import Path

import numpy as np

from . import agreement, rules
from .genotypes import Genotypes

PARTS = {"agreement": agreement.report, "chance": rules.report_chance, "linkage": rules.report_linkage}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/statistics", description=__doc__)
    parser.add_argument("beds", nargs="+", metavar="FILE.bed", type=lambda name: Path(name).absolute())
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for bed in arguments.beds:
            genotypes = Genotypes(bed)
            for part in [arguments.only] if arguments.only else PARTS:
                print(f"\n{bed.name}: {part}", flush=True)
                PARTS[part](genotypes, np.random.default_rng(1))


if __name__ == "__main__":
    main()
