"""Komet's statistics against PLINK's, and against plain ones in NumPy."""

import os
from pathlib import Path

import numpy as np
from scipy import stats

from .genotypes import Floats, Genotypes


def pair_of(numbers: dict[str, int], one: str, other: str) -> tuple[int, int]:
    first, second = sorted((numbers[one], numbers[other]))
    return first, second


def against_plink_2(data: Genotypes, plink: str) -> str:
    numbers = {name: number for number, name in enumerate(data.ids)}
    rows = data.plink(plink, "--r2-unphased inter-chr --ld-window-r2 0.1", ".vcor")
    theirs = {pair_of(numbers, row["ID_A"], row["ID_B"]): float(row["UNPHASED_R2"]) for row in rows}
    own = data.komet("ld", "--threshold 0.1").by_pair("value")
    largest = max(abs(own[pair] - theirs[pair]) for pair in own.keys() & theirs.keys())
    alone = [(own | theirs)[pair] for pair in own.keys() ^ theirs.keys()]
    return f"r² above 0.1: {len(own)} pairs, within {largest:.1e} of PLINK 2; in only one: {alone[:5]}"


def against_least_squares(data: Genotypes, rng: np.random.Generator) -> str:
    copies = np.where(np.isnan(data.copies), np.nanmean(data.copies, 1, keepdims=True), data.copies)
    covariates = copies[:50].T @ rng.normal(size=(50, 5)) + rng.normal(size=(len(data.samples), 5))
    data.write_sheet("covariates.txt", covariates)
    design = np.column_stack([np.ones(len(covariates)), covariates])
    residuals = copies[:1000].T - design @ np.linalg.lstsq(design, copies[:1000].T)[0]
    Path("first.txt").write_text("\n".join(data.ids[:1000]) + "\n")
    own = data.komet("ld", "--covariates covariates.txt --extract first.txt").columns
    r = np.corrcoef(residuals.T)[own["i"].astype(int), own["j"].astype(int)]
    df = len(covariates) - 7
    usual = own["value"] < 0.5
    p = 2 * stats.t.sf(np.sqrt(r[usual] ** 2 * df / (1 - r[usual] ** 2)), df)
    errors = np.abs(own["r"] - r).max(), np.abs(own["p"][usual] / p - 1).max()
    return (
        f"adjusted r: {len(r)} pairs, within {errors[0]:.1e} of NumPy, and p within {errors[1]:.1e} of itself"
    )


def fitted_deviance(tables: Floats, cycles: int) -> Floats:
    """By iterative proportional fitting, of pairs x 3 x 3 x 2 counts."""
    fit = np.ones_like(tables)
    for _ in range(cycles):
        for axis in (1, 2, 3):
            fit *= tables.sum(axis, keepdims=True) / np.maximum(fit.sum(axis, keepdims=True), 1e-300)
    ratios = np.divide(tables, fit, out=np.ones_like(fit), where=tables > 0)
    return np.asarray(2 * (tables * np.log(ratios)).sum((1, 2, 3)))


def against_boost(data: Genotypes, plink: str, rng: np.random.Generator) -> str:
    is_case = rng.random(len(data.samples)) < 0.5
    data.write_status(is_case)
    numbers = {name: number for number, name in enumerate(data.ids)}
    rows = data.plink(
        plink, "--fast-epistasis boost --pheno status.txt --allow-no-sex --epi1 1e-4", ".epi.cc"
    )
    pairs = [pair_of(numbers, row["SNP1"], row["SNP2"]) for row in rows]
    run = data.komet("epistasis", "--groups status.txt --max-p 1e-3 --keep-linked --keep-sparse")
    values, degrees = run.by_pair("value"), run.by_pair("df")
    own = np.array([values.get(pair, np.nan) for pair in pairs])

    cells = [6 * data.copies[i] + 2 * data.copies[j] + is_case for i, j in pairs]
    tables = np.array([np.bincount(c[~np.isnan(c)].astype(int), minlength=18) for c in cells], float)
    tables = tables.reshape(-1, 3, 3, 2)
    # Where a fitted count tends to 0, the error falls only as 1 / cycles, which two stages cancel.
    plain = 2 * fitted_deviance(tables, 8000) - fitted_deviance(tables, 4000)
    excess = np.array([float(row["STAT"]) for row in rows]) - own
    other_df = sum(degrees.get(pair) != int(row["DF"]) for pair, row in zip(pairs, rows, strict=True))
    listed = set(pairs)
    missed = sum(p < 0.99e-4 for pair, p in run.by_pair("p").items() if pair not in listed)
    return (
        f"G of PLINK 1.9's {len(pairs)} pairs, of which Komet lacks {np.isnan(own).sum()}: "
        f"within {np.nanmax(np.abs(own - plain)):.1e} of a plain fit\n"
        f"PLINK's G less Komet's: from {np.nanmin(excess):.1e} to {np.nanmax(excess):.1e}, "
        f"median {np.nanmedian(excess):.1e}; {other_df} have another df, and PLINK lacks {missed}"
    )


def report(data: Genotypes, rng: np.random.Generator) -> None:
    if plink := os.environ.get("KOMET_PLINK2"):
        print(against_plink_2(data, plink), flush=True)
    print(against_least_squares(data, rng), flush=True)
    if plink := os.environ.get("KOMET_PLINK1"):
        print(against_boost(data, plink, rng), flush=True)
