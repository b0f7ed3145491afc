"""Results are the command's, in every form that they take."""

import pickle
import shlex

import numpy as np
import pandas
import pyarrow.parquet
import pytest
from scipy.spatial import distance
from studies import assert_same, command, counts, genotypes, rows_of_command, write_bed

import komet

STATUS = np.random.default_rng(3).integers(0, 2, 300)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_bed(folder / "study.bed", genotypes(), ["1"] * 20 + ["2"] * 20, STATUS)
    np.save(folder / "counts.npy", counts())
    return folder


@pytest.mark.parametrize(
    ("metric", "file", "words", "keywords"),
    [
        ("ccc", "study.bed", "--threshold 0.55 --maf 0.3", {"threshold": 0.55, "maf": 0.3}),
        ("ccc", "study.bed", "--way 3 --top 50 --chr 1,2", {"way": 3, "top": 50, "chr": [1, 2]}),
        ("ccc", "study.bed", "--fdr 0.05 --groups none", {"fdr": 0.05, "groups": "none"}),
        ("ccc", "study.bed", "--threshold 0.5,0.6,0.5,1", {"threshold": (0.5, 0.6, 0.5, 1), "top": None}),
        ("duo", "counts.npy", "--quantile 1/3 --transpose", {"quantile": "1/3", "transpose": True}),
        ("ps", "counts.npy", "", {"transpose": False}),
        ("ps", "counts.npy", "--precision double --way 3", {"precision": "double", "way": 3}),
        ("ps", "counts.npy", "--fdr 0.2", {"fdr": np.float32(0.2)}),
        ("ld", "study.bed", "--pcs 2 --inter-chr", {"pcs": 2, "inter_chr": True}),
        ("ld", "study.bed", "--window 5000000", {"window": 5e6}),
        ("epistasis", "study.bed", "--max-p 0.1", {"max_p": 0.1}),
    ],
)
def test_rows_are_the_commands(folder, tmp_path, metric, file, words, keywords):
    search = getattr(komet, metric)
    expected = rows_of_command(metric, folder / file, *shlex.split(words))
    assert_same(search(folder / file, **keywords), expected)

    written = search(folder / file, output=tmp_path / "run.komet", **keywords)
    assert written.columns == []
    assert_same(komet.read_store(tmp_path / "run.komet"), expected)


def test_output_is_the_commands_file(folder, tmp_path):
    written = komet.ld(folder / "study.bed", output=tmp_path / "ld.tsv", histogram=tmp_path / "values.tsv")
    assert (tmp_path / "ld.tsv").read_text() == command("ld", folder / "study.bed")
    assert (tmp_path / "values.tsv").exists()
    assert len(written) == 40 * 39 // 2
    with pytest.raises(ValueError, match="went to output="):
        written["value"]


def test_a_part_of_a_store_is_what_view_gives(folder, tmp_path):
    store = tmp_path / "run.komet"
    komet.ld(folder / "study.bed", output=store)
    expected = rows_of_command("view", store, "--threshold", 0.005, "--region", "1:1-30000000")
    assert_same(komet.read_store(store, threshold=0.005, region="1:1-30000000", max_output="4K"), expected)
    with pytest.raises(MemoryError, match=r"^780 rows would take .* choose fewer with threshold="):
        komet.read_store(store, max_output="4K")


def test_a_part_of_a_ranking_is_said_to_be_one(folder, tmp_path):
    store = tmp_path / "run.komet"
    assert len(komet.ld(folder / "study.bed", top=100, output=store, blocks=5)) == 100
    with pytest.warns(UserWarning, match="top"):
        komet.read_store(store, region="1:1-30000000")


def test_pandas_arrow_parquet_and_pickle_keep_every_column(folder, tmp_path):
    result = komet.ccc(folder / "study.bed", top=30)
    frame = result.to_pandas()
    assert_same(result, frame)
    assert all(frame[name].dtype == "category" for name in ("id_i", "chrom_j", "allele_i"))
    frame.loc[0, "value"] = -1
    assert result["value"][0] > 0
    pyarrow.parquet.write_table(result.to_arrow(), tmp_path / "rows.parquet")
    assert_same(result, pandas.read_parquet(tmp_path / "rows.parquet"))
    assert_same(pickle.loads(pickle.dumps(result)), result)


def test_no_rows_still_have_columns(folder):
    result = komet.ld(folder / "study.bed", threshold=0.99)
    assert len(result) == len(result.to_pandas()) == result.to_arrow().num_rows == result.to_sparse().nnz == 0
    assert list(result.to_pandas()) == list(result) == result.columns
    with pytest.raises(KeyError, match="they are i, j"):
        result["q"]


def test_repr_has_the_summary_and_the_notes(folder):
    result = komet.ccc(folder / "study.bed", maf=0.3, top=7)
    assert any("dropped by maf=" in note for note in result.notes)
    assert result.notes[0] in repr(result)
    assert "7 rows\n" in repr(result)


def test_graph_has_each_pairs_largest_value_among_the_vectors_left(folder):
    result = komet.ccc(folder / "study.bed", maf=0.3)
    assert len(result.ids) < 40
    assert list(result.ids) == [f"rs{index}" for index in result.indices]
    expected = np.zeros((40, 40), np.float32)
    np.maximum.at(expected, (result["i"], result["j"]), result["value"])
    expected = (expected + expected.T)[np.ix_(result.indices, result.indices)]
    np.testing.assert_array_equal(result.to_sparse().toarray(), expected)
    with pytest.raises(ValueError, match="triples"):
        komet.ccc(folder / "study.bed", way=3, top=1).to_sparse()


@pytest.mark.parametrize("rows", [1, 2, 3, 700])
@pytest.mark.parametrize("kind", ["counts", "reals"])
def test_pdist_is_scipys(rows, kind):
    table = counts(700)[:rows] if kind == "counts" else np.random.default_rng(4).lognormal(0, 3, (rows, 90))
    table[1:3] = 0
    found = komet.pdist(table)
    assert found.dtype == np.float64
    np.testing.assert_allclose(found, distance.pdist(table, "braycurtis"), rtol=0, atol=1e-6)
    assert np.isnan(found).sum() == (rows >= 3)


def test_pdist_keeps_its_bound_and_its_bits_however_it_is_run():
    random = np.random.default_rng(5)
    # After each large value, floats lose all of the small ones that follow it.
    lossy = np.where(np.arange(1100) % 12 == 0, 1, 0.98 * 2.0**-24) * random.uniform(1, 1.01, (40, 1))
    table = np.vstack([lossy, random.lognormal(0, 2, (150, 1100)), random.poisson(1, (150, 1100))])
    table[-2:] = 3e38
    table[41] = table[40]
    expected = distance.pdist(table, "braycurtis")
    found = komet.pdist(table)
    assert 3e-7 < np.abs(found - expected).max() < 1e-6
    assert distance.squareform(found)[40, 41] == found[-1] == 0
    np.testing.assert_array_equal(komet.pdist(table, memory="2M", threads=1), found)
    np.testing.assert_allclose(komet.pdist(table, precision="double"), expected, rtol=0, atol=1e-13)


def test_pca_is_the_commands_and_writes_only_if_asked(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = komet.pca(folder / "study.bed", components=3)
    assert list(tmp_path.iterdir()) == []
    command("pca", folder / "study.bed", "--components", 3, "-o", "pcs")
    expected = pandas.read_csv("pcs.eigenvec", sep="\t", index_col="IID").drop(columns="#FID")
    pandas.testing.assert_frame_equal(found.to_pandas(), expected, atol=1e-5)
    np.testing.assert_allclose(found.eigenvalues, np.loadtxt("pcs.eigenval"), rtol=1e-5)
    assert f"PC1 {100 * found.shares[0]:.1f}%" in repr(found)

    komet.pca(folder / "study.bed", components=3, output="own")
    assert (tmp_path / "own.eigenvec").read_text() == (tmp_path / "pcs.eigenvec").read_text()
    held = komet.pca(genotypes(), genotypes=True, components=3)
    np.testing.assert_allclose(held.scores, found.scores, atol=1e-9)
    assert komet.pca(counts(), components=2).scores.shape == (30, 2)


def test_covariates_may_be_objects(folder, tmp_path):
    study = folder / "study.bed"
    sheet = komet.pca(study, components=2).to_pandas()
    sheet.to_csv(tmp_path / "sheet.csv")
    expected = komet.ld(study, covariates=tmp_path / "sheet.csv")
    assert not np.array_equal(expected["value"], komet.ld(study)["value"])
    reordered = sheet.reset_index().sort_values("PC1")
    for given in (sheet[::-1], sheet[::-1].reset_index(), reordered, sheet.to_numpy()):
        assert_same(komet.ld(study, covariates=given), expected)
    assert_same(
        komet.ld(study, covariates=sheet["PC2"][::-1]), komet.ld(study, covariates=sheet, covariate="PC2")
    )
    with pytest.raises(ValueError, match=r"^<covariates>: it has no row for 1 of .*P0"):
        komet.ld(study, covariates=sheet[1:])
    with pytest.raises(ValueError, match="each of the 300 samples"):
        komet.ld(study, covariates=sheet.to_numpy()[1:])


def test_status_may_be_an_object(folder):
    expected = komet.epistasis(folder / "study.bed", top=20)
    named = pandas.Series(np.where(STATUS, "case", "control"), [f"P{sample}" for sample in range(300)])
    for given in (STATUS, STATUS == 1, pandas.Series(STATUS + 1), named[::-1]):
        assert_same(komet.epistasis(folder / "study.bed", groups=given, top=20), expected)
    assert not np.array_equal(
        komet.epistasis(folder / "study.bed", groups=STATUS[::-1], top=20)["i"], expected["i"]
    )
    for unclear in (pandas.Series(STATUS).sample(frac=1, random_state=1), pandas.Series(STATUS)[::-1]):
        with pytest.raises(ValueError, match="row numbers or the samples' names"):
            komet.epistasis(genotypes(), groups=unclear)
    with pytest.raises(ValueError, match="has 3 different values"):
        komet.epistasis(genotypes(), groups=np.arange(300) % 3)
    with pytest.raises(ValueError, match="each of the 300 samples"):
        komet.epistasis(genotypes(), groups=STATUS[1:])
