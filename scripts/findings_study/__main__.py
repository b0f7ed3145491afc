"""Prints, for each shape of input, how many true links `--fdr 0.05` finds and how many rows are false."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np

from .runs import CLASSES, Outcome, search, write_input
from .shapes import SHAPES


def table_row(name: str, linked: list[Outcome], unlinked: list[Outcome], has_classes: bool) -> str:
    links = sum(outcome.links for outcome in linked)
    found = f"{100 * sum(outcome.found for outcome in linked) / links:.1f}%" if links else ""
    kinds = CLASSES if has_classes else CLASSES[:1]
    shares = "; ".join(f"{mean(outcome.false_share(kind) for outcome in linked):.3f}" for kind in kinds)
    # Where neighbours are linked, the near class always has rows.
    alarms = sum(any(o.rows[kind] > 0 and o.false_share(kind) == 1 for kind in kinds) for o in unlinked)
    return f"| {name} | {found} | {shares} | {alarms} of {len(unlinked)} |"


def main() -> None:
    parser = argparse.ArgumentParser("scripts/findings", description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"default: all of {', '.join(SHAPES)}")
    parser.add_argument("--seeds", type=int, default=10, help="inputs with true links; default: 10")
    parser.add_argument("--null-seeds", type=int, default=40, help="inputs without; default: 40")
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - set(SHAPES):
        parser.error(f"there is no shape {unknown.pop()!r}; see --help")
    if arguments.seeds < 1:
        parser.error("give --seeds 1 or more")

    print("| Input | Links found | False share: near; far; between | Runs without links that give a row |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.shapes or SHAPES:
            outcomes: dict[bool, list[Outcome]] = {True: [], False: []}
            for linked, seeds in ((True, arguments.seeds), (False, arguments.null_seeds)):
                for seed in range(seeds):
                    data = SHAPES[name](np.random.default_rng([seed, linked]), linked)
                    outcomes[linked].append(search(data, write_input(data, Path(folder))))
            print(table_row(name, outcomes[True], outcomes[False], data.command == "ccc"), flush=True)


if __name__ == "__main__":
    main()
