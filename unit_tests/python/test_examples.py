"""The manual's examples find what was planted."""

import runpy
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas
import pytest
import scipy.sparse
from studies import write_bed

import komet

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(EXAMPLES / name))


def test_linkage_keeps_the_planted_pair_and_not_those_of_ancestry(tmp_path, monkeypatch):
    random = np.random.default_rng(7)
    frequencies = random.uniform(0.1, 0.9, (900, 2))
    calls = random.binomial(2, frequencies.repeat(250, axis=1))
    calls[700] = np.where(random.random(500) < 0.9, calls[20], calls[700])
    files = [
        write_bed(tmp_path / f"chr{part + 1}.bed", some, [part + 1] * 300, first=300 * part)
        for part, some in enumerate(np.split(calls, 3))
    ]
    assert len(komet.ld(files, threshold=0.2)) > 100

    run_example(monkeypatch, "linkage.py", tmp_path / "links.parquet", *files)
    links = pandas.read_parquet(tmp_path / "links.parquet")
    assert links[["id_i", "id_j", "chrom_i", "chrom_j"]].to_numpy().tolist() == [["rs20", "rs700", "1", "3"]]


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_clusters_are_the_planted_kinds(tmp_path, monkeypatch):
    random = np.random.default_rng(8)
    kinds = pandas.Series(random.integers(0, 3, 120), [f"cell{number}" for number in range(120)])
    depths = random.uniform(0.5, 3, (120, 1))
    cells = anndata.AnnData(
        scipy.sparse.csr_matrix(random.poisson(depths * random.gamma(0.2, 1, (3, 400))[kinds]))
    )
    cells.obs_names = kinds.index
    cells.write_h5ad(tmp_path / "cells.h5ad")

    run_example(
        monkeypatch, "clusters.py", tmp_path / "cells.h5ad", 3, tmp_path / "c.csv", tmp_path / "c.png"
    )
    clusters = pandas.read_csv(tmp_path / "c.csv", index_col="id")["cluster"]
    assert len(set(zip(kinds, clusters[kinds.index], strict=True))) == clusters.nunique() == 3
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
