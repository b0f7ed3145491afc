"""A table in memory gives what the same table in a file does."""

import tracemalloc

import anndata
import biom
import numpy as np
import pandas
import pytest
import scipy.sparse
from studies import assert_same, counts, genotypes, rows_of_command

import komet

TABLE = np.minimum(counts(), 100)
ROWS = [f"row{number}" for number in range(30)]
COLUMNS = [f"column{number}" for number in range(80)]


@pytest.mark.parametrize("metric", ["ccc", "duo", "ps", "ld"])
@pytest.mark.parametrize("transpose", [False, True])
def test_arrays_are_read_as_files_are(tmp_path, metric, transpose):
    table = TABLE if metric in ("duo", "ps") else genotypes(40, 50)
    np.save(tmp_path / "table.npy", table)
    expected = rows_of_command(metric, tmp_path / "table.npy", *["--transpose"] * transpose)
    for held in (
        table,
        np.asfortranarray(table),
        scipy.sparse.csr_array(table),
        scipy.sparse.csc_array(table),
    ):
        assert_same(getattr(komet, metric)(held, transpose=transpose), expected)


@pytest.mark.parametrize(
    "dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", ">f4", ">i2", "longdouble"]
)
def test_any_real_dtype(dtype):
    assert_same(komet.ps(TABLE.astype(dtype)), komet.ps(TABLE))


def test_any_strides():
    unaligned = np.frombuffer(b"\0" + TABLE.astype("f4").tobytes(), "f4", offset=1).reshape(TABLE.shape)
    views = [TABLE[::2, ::3], TABLE[::-1, ::-1], TABLE[3:, 5:], TABLE.T[1::2], TABLE[:, 4:5], TABLE > 3]
    for view in [*views, unaligned, np.broadcast_to(TABLE[0], (4, 80))]:
        assert_same(komet.ps(view), komet.ps(view.astype(float).tolist()))


def test_masked_and_nullable_cells_are_missing():
    calls = genotypes()
    expected = komet.ccc(calls)
    assert_same(komet.ccc(np.ma.array(np.nan_to_num(calls).astype("i1"), mask=np.isnan(calls))), expected)
    assert_same(komet.ccc(pandas.DataFrame(calls).astype("Int8")), expected)


@pytest.mark.parametrize("kind", ["csr_matrix", "csc_matrix", "coo_array", "lil_array", "bsr_array"])
def test_any_sparse_format(kind):
    assert_same(komet.ps(getattr(scipy.sparse, kind)(TABLE)), komet.ps(TABLE))


def test_unsorted_and_repeated_entries_are_summed():
    table = scipy.sparse.csr_array(([1, 2, 3, 4, 5], [2, 0, 2, 1, 2], [0, 3, 5]), shape=(2, 3))
    assert_same(komet.ps(table), komet.ps([[2, 0, 4], [0, 4, 5]]))
    table.indices[0] = 3
    with pytest.raises(ValueError, match="<csr_array>"):
        komet.ps(table)


def test_python_makes_no_copy():
    table = np.random.default_rng(5).random((20, 50_000))
    for held in (table, table.T.copy().T, table[:, ::2], scipy.sparse.csc_array(table)):
        tracemalloc.start()
        komet.ps(held, top=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < table.nbytes / 20


def test_frames_and_anndata_bring_their_labels(tmp_path):
    frame = pandas.DataFrame(TABLE, ROWS, COLUMNS)
    frame.to_csv(tmp_path / "table.csv")
    (tmp_path / "drop.txt").write_text("column7\n")
    expected = rows_of_command("ps", tmp_path / "table.csv", "--remove", tmp_path / "drop.txt")
    cells = anndata.AnnData(frame.astype("f4") ** 2, layers={"counts": scipy.sparse.csr_matrix(TABLE)})
    for held in (frame, frame.astype({"column3": float}), frame.astype(pandas.SparseDtype(int, 0))):
        assert_same(komet.ps(held, remove=tmp_path / "drop.txt"), expected)
    assert_same(komet.ps(cells, layer="counts", remove=tmp_path / "drop.txt"), expected)
    for held, layer in ((cells, "layers/counts"), (biom.Table(TABLE, ROWS, COLUMNS), None)):
        assert_same(komet.ps(held, layer=layer, remove=tmp_path / "drop.txt"), expected)
    assert_same(komet.ps(cells[5:], transpose=True), komet.ps(frame[5:].T ** 2))
    with pytest.raises(ValueError, match=r"its layers are \['counts'\]"):
        komet.ps(cells, layer="raw")
    cells.raw = cells
    assert_same(komet.ps(cells[:, :9], layer="raw", transpose=True), komet.ps(frame.T**2))


def test_labels_stay_as_they_are():
    labels = ["tab\there", "=A1", "caf\udce9", "na\u00efve", "=A1"]
    result = komet.ps(pandas.DataFrame(TABLE[:5], labels))
    assert list(result.ids) == list(result.to_pandas()["id_i"].cat.categories) == [*labels[:4], "=A1_2"]
    assert "caf\\xe9" in result.to_arrow()["id_i"].to_pylist()


def test_the_name_of_a_held_table_is_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    komet.ps(TABLE, output="<ndarray>")
    assert komet.ps(TABLE, output="<ndarray>", top=2).summary.startswith("komet.ps <ndarray>\n")
    assert len((tmp_path / "<ndarray>").read_text().splitlines()) == 3


def test_a_store_resumes_only_with_the_same_table(tmp_path):
    store = {"output": tmp_path / "run.komet", "quantile": 0.3, "blocks": 3}
    komet.duo(TABLE, phase="1/2", **store)
    with pytest.raises(ValueError, match="incomplete"):
        komet.read_store(tmp_path / "run.komet")
    with pytest.raises(ValueError, match="input"):
        komet.duo(TABLE[::-1], resume=True, **store)
    komet.duo(scipy.sparse.csc_array(TABLE), resume=True, **store)
    assert_same(komet.read_store(tmp_path / "run.komet"), komet.duo(TABLE, quantile=0.3))


def test_components_come_from_the_whole_table(tmp_path):
    (tmp_path / "some.txt").write_text("3\n31\n")
    whole = komet.ld(genotypes(), pcs=2, top=1)
    assert_same(komet.ld(genotypes(), pcs=2, extract=tmp_path / "some.txt"), whole)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (np.ones(5), ValueError, "two dimensions"),
        (np.ones((0, 5)), ValueError, "must not be empty"),
        (np.ones((3, 5), complex), TypeError, "real numbers"),
        (None, TypeError, "real numbers"),
        ([], ValueError, "empty"),
        (pandas.DataFrame({"name": ["a", "b"], "x": [1, 2]}), TypeError, "column 'name'"),
        (np.array([[1, 2], [3, -4]]), ValueError, r"<ndarray>: row 1, column 1 .* or komet\.duo"),
        (np.array([[1, 2], [np.nan, 4]]), ValueError, "give na_as_zero=True to"),
        (np.array([[1e60, 2], [3, 4]]), ValueError, 'give precision="double"'),
    ],
)
def test_bad_tables_are_refused(data, error, words):
    with pytest.raises(error, match=words):
        komet.ps(data)
