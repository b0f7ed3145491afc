"""Small inputs with planted answers, and the command to hold results against."""

import io
import subprocess

import numpy as np


def genotypes(variants=40, samples=300, seed=1):
    """Variants 3 and 31 are linked, and 2% of the calls are missing."""
    random = np.random.default_rng(seed)
    calls = random.binomial(2, random.uniform(0.2, 0.6, (variants, 1)), (variants, samples)).astype(float)
    calls[31] = np.where(random.random(samples) < 0.9, calls[3], calls[31])
    calls[random.random(calls.shape) < 0.02] = np.nan
    return calls


def counts(rows=30, columns=80, seed=2):
    random = np.random.default_rng(seed)
    table = random.poisson(random.gamma(0.6, 9, (rows, columns)))
    table[11] = table[4] + random.poisson(0.3, columns)
    return table


def write_bed(path, calls, chromosomes, status=None, first=0):
    """The variants are rs{first} and on, 2 Mb apart; the samples are P0 and on."""
    variants, samples = calls.shape
    codes = np.full((variants, (samples + 3) // 4 * 4), 0, np.uint8)
    codes[:, :samples] = np.select([calls == 0, calls == 1, calls == 2], [3, 2, 0], 1)
    packed = (codes.reshape(variants, -1, 4) << np.array([0, 2, 4, 6], np.uint8)).sum(2, dtype=np.uint8)
    path.write_bytes(b"\x6c\x1b\x01" + packed.tobytes())
    alleles = ["A\tG", "C\tT", "GT\tG"]
    path.with_suffix(".bim").write_text(
        "".join(
            f"{chromosomes[v]}\trs{first + v}\t0\t{2_000_000 * (v + 1)}\t{alleles[v % 3]}\n"
            for v in range(variants)
        )
    )
    path.with_suffix(".fam").write_text(
        "".join(f"F{s} P{s} 0 0 0 {-9 if status is None else 1 + status[s]}\n" for s in range(samples))
    )
    return path


def command(*words):
    return subprocess.run(["komet", *map(str, words)], capture_output=True, text=True, check=True).stdout


def rows_of_command(*words):
    import pandas

    text = io.StringIO(command(*words))
    texts = {f"{kind}_{vector}": str for kind in ("id", "chrom", "allele") for vector in "ijk"}
    return pandas.read_csv(text, sep="\t", dtype=texts, float_precision="round_trip")


def assert_same(found, expected):
    """`expected` is a result, or the command's text, whose p has six digits."""
    assert found.columns == list(expected.columns)
    assert len(found) == len(expected) > 0
    for name in found.columns:
        wanted = np.asarray(expected[name]).astype(found[name].dtype)
        if name == "p":
            np.testing.assert_allclose(found[name], wanted, rtol=6e-6)
        else:
            np.testing.assert_array_equal(found[name], wanted, name)
