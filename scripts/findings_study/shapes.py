"""Made-up inputs, each with a nuisance that real data has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
MISSING = -1


@dataclass
class Data:
    command: str
    cells: Reals | Integers
    """A row for each vector. Genotypes count an allele, and may be `MISSING`."""
    families: Integers
    """A row is true if it joins two vectors with the same number here."""
    links: set[tuple[int, int]]
    """The pairs that a run should find."""


def with_links(command: str, cells: Reals | Integers, links: set[tuple[int, int]], run: int = 1) -> Data:
    families = np.arange(len(cells)) // run
    for first, second in sorted(links):
        families[families == families[second]] = families[first]
    return Data(command, cells, families, links)


def spread_links(vectors: int, count: int) -> set[tuple[int, int]]:
    """Pairs at each distance in turn, the furthest first, no two of which share a vector."""
    gaps = (vectors // 2 + 100, 200, 50)
    return {(number, number + gaps[number % 3]) for number in range(count)}


def populations(random: Generator, samples: int, shares: tuple[float, ...]) -> Reals:
    return np.eye(len(shares))[random.choice(len(shares), samples, p=np.divide(shares, sum(shares)))]


def cline(random: Generator, samples: int) -> Reals:
    east = random.random(samples)
    return np.stack([east, 1 - east], axis=1)


def admixed(random: Generator, samples: int) -> Reals:
    return random.dirichlet([0.3] * 4, samples)


def genotypes(
    random: Generator,
    linked: bool,
    ancestry: Callable[[Generator], Reals],
    fst: float = 0.15,
    variants: int = 4000,
    links: int = 21,
    run: int = 1,
    lost_batches: bool = False,
) -> Data:
    """Balding and Nichols's model. Each `run` of neighbours, and each link, copies 90% of its calls."""
    mixture = ancestry(random)
    samples, scale = len(mixture), (1 - fst) / fst
    common = random.uniform(0.05, 0.95, (variants, 1))
    frequencies = random.beta(common * scale, (1 - common) * scale, (variants, mixture.shape[1]))
    calls = random.binomial(2, np.clip(frequencies @ mixture.T, 0, 1))
    pairs = spread_links(variants, links) if linked else set()
    for first, _ in pairs:
        calls[first] = random.binomial(2, random.uniform(0.2, 0.8), samples)
    for first, second in sorted(pairs | {(v - 1, v) for v in range(variants) if v % run}):
        calls[second] = np.where(random.random(samples) < 0.1, calls[second], calls[first])
    if lost_batches:
        batches = random.integers(0, 6, samples)
        lost = batches == random.integers(0, 8, (variants, 1))
        calls[lost | (random.random(calls.shape) < 0.02)] = MISSING
    return with_links("ccc", calls, pairs, run)


def rare_alleles(random: Generator, linked: bool) -> Data:
    """100 pairs in perfect linkage, at frequencies from 0.005, among variants down to singletons."""
    calls = random.binomial(2, np.exp(random.uniform(np.log(0.0005), np.log(0.5), (4000, 1))), (4000, 900))
    pairs = {(20 * number, 20 * number + 2000) for number in range(100 if linked else 0)}
    for (first, second), frequency in zip(sorted(pairs), np.geomspace(0.005, 0.5, 100), strict=False):
        copies = random.permutation(1800) < round(1800 * frequency)
        calls[first] = calls[second] = copies.reshape(2, 900).sum(0)
    return with_links("ccc", calls, pairs)


def large_blocs(random: Generator, linked: bool) -> Data:
    """Three blocs of 20 in a panel of 300, which make its first principal components."""
    calls = random.binomial(2, random.uniform(0.2, 0.8, (300, 1)), (300, 400))
    pairs = {(v % 3, v) for v in range(3, 60 if linked else 0)}
    for first, second in pairs:
        calls[second] = np.where(random.random(400) < 0.1, calls[second], calls[first])
    return with_links("ccc", calls, pairs)


def counts(
    random: Generator,
    linked: bool,
    depth: Callable[[Generator], Reals],
    genes: int = 2000,
    dominant: bool = False,
    per_million: bool = False,
) -> Data:
    """Overdispersed counts that follow each sample's depth. In a link, two genes share a factor."""
    depths = depth(random)
    levels = random.lognormal(2.5, 1.8, (genes, 1))
    noise = random.normal(0, 0.6, (genes, len(depths)))
    pairs = {(2 * number, 2 * number + 1) for number in range(50 if linked else 0)}
    for first, second in pairs:
        levels[[first, second]] = random.lognormal(4.5, 0.5)
        noise[second] = 0.9 * noise[first] + np.sqrt(0.19) * noise[second]
    if dominant:
        levels[-1] = levels.sum()
    reads = random.poisson(levels * depths * np.exp(noise))
    return with_links("duo", 1e6 * reads / reads.sum(0) if per_million else reads, pairs)


def sparse_taxa(random: Generator, linked: bool) -> Data:
    """Mostly zeros, the more so in shallow samples. Five pairs occur together, and five never do."""
    present = random.random((500, 300)) < random.uniform(0.05, 0.7, (500, 1))
    pairs = {(2 * number, 2 * number + 1) for number in range(10 if linked else 0)}
    for first, second in pairs:
        present[first] = random.random(300) < 0.4
        present[second] = present[first] ^ (first % 4 == 0)
    reads = random.lognormal(3, 1, present.shape) * random.lognormal(0, 0.8, 300)
    return with_links("duo", present * random.poisson(reads), pairs)


def log_ratios(random: Generator, linked: bool) -> Data:
    """Real values, of which a tenth are missing."""
    values = random.normal(0, 1, (1500, 120))
    pairs = {(2 * number, 2 * number + 1) for number in range(40 if linked else 0)}
    for first, second in pairs:
        values[second] = random.choice([-1, 1]) * (0.95 * values[first] + 0.31 * values[second])
    values[random.random(values.shape) < 0.1] = np.nan
    return with_links("duo", values, pairs)


def depths(samples: int, spread: float) -> Callable[[Generator], Reals]:
    return lambda random: random.lognormal(0, spread, samples)


def two_depths(random: Generator) -> Reals:
    return np.where(random.random(200) < 0.3, 0.1, 2) * random.lognormal(0, 0.2, 200)


def of_shares(samples: int, *shares: float) -> Callable[[Generator], Reals]:
    return partial(populations, samples=samples, shares=shares)


SHAPES: dict[str, Callable[[Generator, bool], Data]] = {
    "three populations": partial(genotypes, ancestry=of_shares(900, 1, 1, 1)),
    "unequal populations": partial(genotypes, ancestry=of_shares(1000, 60, 20, 8, 5, 3, 2, 1, 1), fst=0.1),
    "cline": partial(genotypes, ancestry=partial(cline, samples=900), fst=0.2),
    "admixture": partial(genotypes, ancestry=partial(admixed, samples=1200)),
    "large cohort": partial(genotypes, ancestry=partial(admixed, samples=8000), variants=2000, fst=0.1),
    "small panel": partial(genotypes, ancestry=of_shares(400, 1, 1), variants=400, links=3),
    "lost batches": partial(genotypes, ancestry=of_shares(900, 2, 1, 1), lost_batches=True),
    "linked neighbours": partial(genotypes, ancestry=of_shares(300, 1), run=10, links=0),
    "neighbours in many": partial(genotypes, ancestry=of_shares(6000, 1), variants=2000, run=10, links=0),
    "lone link": partial(genotypes, ancestry=of_shares(300, 1), variants=2000, links=1),
    "rare alleles": rare_alleles,
    "large blocs": large_blocs,
    "depth": partial(counts, depth=depths(240, 0.6)),
    "wide depths": partial(counts, depth=depths(150, 1.2)),
    "two depths": partial(counts, depth=two_depths),
    "many samples": partial(counts, depth=depths(3000, 0.8), genes=1000),
    "dominant gene": partial(counts, depth=depths(240, 0.6), dominant=True),
    "counts per million": partial(counts, depth=depths(200, 1), per_million=True),
    "sparse taxa": sparse_taxa,
    "log ratios": log_ratios,
}
