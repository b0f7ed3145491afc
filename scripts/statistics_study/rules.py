"""What epistasis gives where there is no interaction, with and without each of its rules."""

from collections import Counter

import numpy as np

from .genotypes import Genotypes

LEVELS = (1e-3, 1e-4, 1e-5, 1e-6)
TESTS = 1e8
STUDIES = 400
RULES = ("--keep-linked", "")


def report_chance(data: Genotypes, rng: np.random.Generator) -> None:
    """Shuffles the status until there are enough tests for the last level."""
    print("| Cases | Filter | Rows over chance, at p of 1e-3 to 1e-6 | With `--keep-sparse` |")
    print("|---|---|---|---|")
    for share, filters in ((0.5, ""), (0.5, "--maf 0.25"), (0.1, ""), (0.1, "--maf 0.25")):
        tests = 0
        rows, all_rows = np.zeros(len(LEVELS)), np.zeros(len(LEVELS))
        while tests < TESTS:
            data.write_status(rng.permutation(len(data.samples)) < share * len(data.samples))
            for place, level in enumerate(LEVELS):
                report = data.komet("epistasis", f"--groups status.txt --max-p {level} {filters}").report
                rows[place] += report["counts"]["rows"]
                all_rows[place] += report["counts"]["rows"] + report["interaction"]["sparse"]
            tests += report["counts"]["pairs"] - report["counts"]["undefined"]
        ratios = [", ".join(f"{ratio:.2f}" for ratio in of / LEVELS / tests) for of in (rows, all_rows)]
        print(f"| {share:.0%} | {filters} | {ratios[0]} | {ratios[1]} |", flush=True)


def report_linkage(data: Genotypes, rng: np.random.Generator) -> None:
    """In each study one variant alone raises the risk, so every row is false."""
    copies = np.nan_to_num(data.copies)
    frequencies = copies.mean(1) / 2
    rows: Counter[tuple[str, bool]] = Counter()
    studies: Counter[tuple[str, bool]] = Counter()
    for cause in rng.choice(np.flatnonzero(np.abs(frequencies - 0.5) < 0.45), STUDIES):
        risk = 4 * (copies[cause] - copies[cause].mean())
        data.write_status(rng.random(len(risk)) < 1 / (1 + np.exp(-risk)))
        for options in RULES:
            run = data.komet("epistasis", f"--groups status.txt {options}").columns
            ends = zip(run["i"].astype(int), run["j"].astype(int), run["pos_j"] - run["pos_i"], strict=True)
            found = Counter(
                (options, data.chromosomes[i] == data.chromosomes[j] and abs(apart) <= 1e6)
                for i, j, apart in ends
            )
            rows.update(found)
            studies.update(found.keys())
    print(f"| Options | False rows within 1 Mb, in so many of {STUDIES} studies | Further apart |")
    print("|---|---|---|")
    for options in RULES:
        near, far = (f"{rows[options, is_near]} in {studies[options, is_near]}" for is_near in (True, False))
        print(f"| {options} | {near} | {far} |", flush=True)
