"""The command reads Matrix Market, 10x, BIOM and AnnData files, as their own tools write them."""

import gzip
import io
import json
import os
import shutil
import subprocess

import anndata
import biom
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

ROWS = [f"gene{number}" for number in range(23)] + ["géne, 'x'"]
COLUMNS = [f"cell{number}" for number in range(31)]
TYPES = ["Antibody Capture" if row % 5 == 1 else "Gene Expression" for row in range(len(ROWS))]
JOBS = [(metric, *turn) for metric in ("ps", "duo", "ccc") for turn in ((), ("--transpose",))]
SOME_JOBS = [("ps",), ("ps", "--transpose")]


def genotypes():
    """Cells that every metric takes, with an empty row and an empty column."""
    cells = np.random.default_rng(1).choice(3, (len(ROWS), len(COLUMNS)), p=[0.6, 0.25, 0.15])
    cells[4] = cells[:, -1] = 0
    return cells


def amounts():
    return genotypes() * np.random.default_rng(2).lognormal(2, 2, (len(ROWS), len(COLUMNS)))


def run(*arguments):
    return subprocess.run(["komet", *map(str, arguments)], capture_output=True, timeout=60, check=False)


def rows_of(path, metric="ps", *options):
    done = run(metric, path, "--threads", 1, *options)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.count(b"\n") > 3
    return done.stdout


def refusal(path, *options, status=1):
    done = run("ps", path, "--threads", 1, "--quiet", *options)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (status, b"", 1), done.stderr.decode()
    return done.stderr.decode()


@pytest.fixture(scope="module")
def expect_as_tsv(tmp_path_factory):
    """Compares a file's rows with those of the same cells in a .tsv."""
    table = tmp_path_factory.mktemp("plain") / "table.tsv"
    known = {}

    def expect(path, cells, jobs=SOME_JOBS, options=(), plain_options=(), labelled=True):
        cells = cells.astype(float)
        for job in jobs:
            key = (cells.tobytes(), job, plain_options, labelled)
            if key not in known:
                frame = pd.DataFrame(cells, ROWS, COLUMNS) if labelled else pd.DataFrame(cells)
                frame.to_csv(table, sep="\t", header=labelled, index=labelled)
                bare = () if labelled else ("--no-header", "--no-row-labels")
                known[key] = rows_of(table, *job, *bare, *plain_options)
            assert rows_of(path, *job, *options) == known[key], job

    return expect


def write_lines(path, lines):
    text = "".join(line + "\n" for line in lines).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


def write_mtx(path, matrix, **options):
    text = io.BytesIO()
    scipy.io.mmwrite(text, matrix, **options)
    write_lines(path, text.getvalue().decode().splitlines())
    return path


def write_tenx_folder(folder, cells, version=3, prefix="", types=None):
    folder.mkdir(exist_ok=True)
    ending = ".gz" if version == 3 else ""
    write_mtx(folder / f"{prefix}matrix.mtx{ending}", sparse.csc_array(cells))
    write_lines(folder / f"{prefix}barcodes.tsv{ending}", COLUMNS)
    if version == 3:
        lines = [
            f"{row}\tsymbol\t{kind}" for row, kind in zip(ROWS, types or ["Peaks"] * len(ROWS), strict=True)
        ]
        write_lines(folder / f"{prefix}features.tsv.gz", lines)
    else:
        write_lines(folder / f"{prefix}genes.tsv", [f"{row}\tsymbol" for row in ROWS])
    return folder


def write_tenx_h5(path, cells, genome=None, types=None):
    """With a genome, as Cell Ranger 2 does, and in addition to those that the file has."""
    matrix = sparse.csc_array(cells)
    with h5py.File(path, "a") as file:
        group = file.create_group(genome or "matrix")
        texts = {"barcodes": COLUMNS, "genes" if genome else "features/id": ROWS}
        if not genome:
            texts["features/feature_type"] = types or ["Gene Expression"] * len(ROWS)
        for name, strings in texts.items():
            group.create_dataset(name, data=np.array([text.encode() for text in strings]), compression="gzip")
        group["shape"] = np.array(matrix.shape, np.int32)
        packing = {"compression": "gzip", "shuffle": True, "chunks": (80000,), "maxshape": (None,)}
        group.create_dataset("data", data=matrix.data.astype(np.int32), **packing)
        # Cell Ranger does not always sort a column's entries.
        order = np.lexsort((-matrix.indices, matrix.tocoo().col))
        group["data"][:] = matrix.data[order]
        group.create_dataset("indices", data=matrix.indices[order].astype(np.int64), **packing)
        group.create_dataset("indptr", data=matrix.indptr.astype(np.int64), **packing)
    return path


def write_biom(path, cells, compress=True):
    with h5py.File(path, "w") as file:
        biom.Table(cells, ROWS, COLUMNS).to_hdf5(file, "test", compress=compress)
    return path


def write_h5ad(path, matrix, compression=None, **parts):
    data = anndata.AnnData(matrix, pd.DataFrame(index=ROWS), pd.DataFrame(index=COLUMNS), **parts)
    data.write_h5ad(path, compression=compression)
    return path


WRITERS = {
    "tenx": write_tenx_folder,
    "x.h5": write_tenx_h5,
    "x.biom": write_biom,
    "x.h5ad": lambda path, cells: write_h5ad(path, sparse.csr_matrix(cells)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_metric_gives_the_rows_of_a_tsv(tmp_path, expect_as_tsv, name):
    expect_as_tsv(WRITERS[name](tmp_path / name, genotypes()), genotypes(), JOBS)


@pytest.mark.parametrize("form", [sparse.coo_array, np.asarray])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
def test_matrix_market_forms(tmp_path, expect_as_tsv, form, symmetry):
    square = amounts()[:, : len(ROWS)]
    cells = {"general": amounts(), "symmetric": square + square.T, "skew-symmetric": square - square.T}[
        symmetry
    ]
    path = write_mtx(tmp_path / "x.mtx", form(cells), symmetry=symmetry)
    jobs = [("duo", "--transpose")] if symmetry == "skew-symmetric" else [("ps", "--precision", "double")]
    expect_as_tsv(path, cells, jobs, labelled=False)


def test_matrix_market_patterns_and_repeats_in_any_order(tmp_path, expect_as_tsv):
    rows, columns = np.random.default_rng(3).integers(20, size=(2, 300))
    path = write_mtx(
        tmp_path / "x.MTX.gz", sparse.coo_array((np.ones(300), (rows, columns))), field="pattern"
    )
    cells = scipy.io.mmread(path).toarray()
    assert cells.max() > 1
    expect_as_tsv(path, cells, labelled=False)


def test_tenx_layouts(tmp_path, expect_as_tsv):
    cells = genotypes()
    expect_as_tsv(write_tenx_folder(tmp_path / "v2", cells, version=2), cells)
    expect_as_tsv(write_tenx_h5(tmp_path / "v2.h5", cells, genome="hg19"), cells)
    write_tenx_h5(tmp_path / "v2.h5", 2 - cells, genome="mm10")
    assert "--feature-type 'hg19' or --feature-type 'mm10'" in refusal(tmp_path / "v2.h5")
    expect_as_tsv(tmp_path / "v2.h5", cells, [("ps",)], options=("--feature-type", "hg19"))

    geo = write_tenx_folder(tmp_path / "geo", cells, prefix="GSM1_")
    expect_as_tsv(geo, cells, [("ps",)])
    write_tenx_folder(geo, 2 - cells, prefix="GSM2_")
    assert "one .mtx" in refusal(geo, status=2)
    expect_as_tsv(geo / "GSM1_matrix.mtx.gz", cells)


@pytest.mark.parametrize("name", ["tenx", "x.h5"])
def test_feature_types_are_not_mixed(tmp_path, expect_as_tsv, name):
    cells = genotypes() * 7
    path = WRITERS[name](tmp_path / name, cells, types=TYPES)
    antibodies = [row for row, kind in zip(ROWS, TYPES, strict=True) if kind != "Gene Expression"]
    dropped = tuple(word for row in antibodies for word in ("--drop-row", row))
    expect_as_tsv(path, cells, [("ps",), ("duo", "--transpose")], plain_options=dropped)
    expect_as_tsv(path, cells, [("ps",)], options=("--feature-type", "all"))

    rows = rows_of(path, "ps", "--feature-type", "antibody capture", "--report", tmp_path / "report.json")
    assert {line.split("\t")[2] for line in rows.decode().splitlines()[1:]} == set(antibodies[:-1])
    assert json.loads((tmp_path / "report.json").read_text())["input"]["notes"] == {"other_feature_types": 19}
    assert "'Antibody Capture' (5), 'Gene Expression' (19)" in refusal(path, "--feature-type", "Peaks")


def test_skipped_features_at_the_end_count_in_the_next_inputs_numbers(tmp_path):
    types = ["Gene Expression"] * (len(ROWS) - 2) + ["Antibody Capture"] * 2
    first, second = (write_tenx_folder(tmp_path / name, genotypes(), types=types) for name in "ab")
    numbers = {int(line.split()[1]) for line in rows_of(first, "ps", second).splitlines()[1:]}
    assert numbers == {*range(1, len(ROWS) - 2), *range(len(ROWS), 2 * len(ROWS) - 2)}


def test_biom_layouts(tmp_path, expect_as_tsv):
    expect_as_tsv(write_biom(tmp_path / "x.biom", amounts(), compress=False), amounts())
    (tmp_path / "old.biom").write_text(biom.Table(amounts(), ROWS, COLUMNS).to_json("test"))
    assert "biom convert" in refusal(tmp_path / "old.biom")


@pytest.mark.parametrize(
    ("form", "compression", "kind"),
    [
        (sparse.csr_matrix, "gzip", "float32"),
        (sparse.csr_matrix, "lzf", "bool"),
        (sparse.csc_matrix, None, "float32"),
        (sparse.csc_array, "lzf", "float64"),
        (np.asarray, None, "float64"),
        (np.asarray, "gzip", "float32"),
        (np.asarray, "lzf", "float16"),
    ],
)
def test_anndata_matrices(tmp_path, expect_as_tsv, form, compression, kind):
    cells = amounts().astype(kind)
    expect_as_tsv(write_h5ad(tmp_path / "x.h5ad", form(cells), compression), cells)


@pytest.mark.parametrize("kind", ["string", "category"])
def test_anndata_indices(tmp_path, expect_as_tsv, kind):
    path = write_h5ad(tmp_path / "x.h5ad", genotypes())
    with h5py.File(path, "a") as file, anndata.settings.override(allow_write_nullable_strings=True):
        anndata.io.write_elem(file, "obs", pd.DataFrame(index=pd.Index(ROWS, dtype=kind, name="gene")))
        assert isinstance(file["obs/gene"], h5py.Group)
    expect_as_tsv(path, genotypes(), [("ps",)])


def test_anndata_layers(tmp_path, expect_as_tsv):
    data = anndata.read_h5ad(write_h5ad(tmp_path / "x.h5ad", amounts(), layers={"counts": genotypes()}))
    data.raw = data
    data.X = None
    data.write_h5ad(tmp_path / "layers.h5ad")
    expect_as_tsv(tmp_path / "layers.h5ad", genotypes(), [("ps",)], options=("--layer", "counts"))
    assert "no X; give --layer 'raw' or --layer 'counts'" in refusal(tmp_path / "layers.h5ad")

    # Raw has more columns than the rest.
    data = data[:, :9].copy()
    data.layers["raw"] = data.layers["counts"]
    data.write_h5ad(tmp_path / "raw.h5ad")
    assert "--layer 'raw/X'" in refusal(tmp_path / "raw.h5ad", "--layer", "raw")
    expect_as_tsv(tmp_path / "raw.h5ad", amounts(), options=("--layer", "raw/X"))


def test_options_of_other_formats_are_refused(tmp_path):
    path = write_biom(tmp_path / "x.biom", genotypes())
    assert "--layer is for" in refusal(path, "--layer", "raw", status=2)
    assert "--feature-type is for" in refusal(path, "--feature-type", "Peaks", status=2)
    assert "--format biom" in refusal(path, "--format", "h5ad")


def test_filters_conversion_and_stores(tmp_path, expect_as_tsv):
    folder = write_tenx_folder(tmp_path / "tenx", genotypes())
    write_lines(tmp_path / "cells", COLUMNS[3:20])
    filters = ("--keep", tmp_path / "cells", "--min-row-prevalence", 0.3)
    expect_as_tsv(folder, genotypes(), [("ps", *filters)])

    assert run("convert", folder, "--transpose", "-o", tmp_path / "x.npy").returncode == 0
    assert np.array_equal(np.load(tmp_path / "x.npy"), genotypes().T)
    assert "overwrite the input" in refusal(folder, "-o", folder / "barcodes.tsv.gz", status=2)

    path = write_h5ad(tmp_path / "x.h5ad", amounts(), layers={"counts": genotypes()})
    assert run("ps", path, "--layer", "counts", "-o", tmp_path / "run.komet").returncode == 0
    assert run("ps", path, "--layer", "counts", "-o", tmp_path / "run.komet", "--resume").returncode == 0
    assert run("ps", path, "-o", tmp_path / "run.komet", "--resume").returncode != 0


@pytest.mark.parametrize("name", [*WRITERS, "x.mtx"])
def test_a_cut_file_is_refused(tmp_path, name):
    write = WRITERS.get(name, lambda path, cells: write_mtx(path, sparse.coo_array(cells)))
    path = write(tmp_path / name, genotypes() * 11)
    file = path / "matrix.mtx.gz" if path.is_dir() else path
    for size in (file.stat().st_size - 2, file.stat().st_size // 2):
        os.truncate(file, size)
        message = refusal(path)
        assert file.name in message
        assert "again" in message


def replace(file, path, **array):
    del file[path]
    file.create_dataset(path, **array)


def link_elsewhere(file):
    shutil.copy(file.filename, file.filename + ".other")
    del file["X"]
    file["X"] = h5py.ExternalLink(file.filename + ".other", "X")


def store_elsewhere(file):
    replace(file, "X/data", data=file["X/data"][:], external=file.filename + ".data")


def spoil_chunk(file):
    replace(file, "X/data", data=file["X/data"][:], compression="gzip")
    file["X/data"].id.write_direct_chunk((0,), b"not deflated")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda file: file["X"].attrs.create("shape", (10**9, 10**9)), "claims the shape"),
        (
            lambda file: replace(file, "X/data", shape=(10**12,), dtype="f4", compression="gzip"),
            "does not hold",
        ),
        (
            lambda file: replace(file, "X/data", shape=file["X/data"].shape, dtype="f4", chunks=(9,)),
            "does not hold",
        ),
        (lambda file: replace(file, "X", shape=(10**6, 10**6), dtype="f4"), "does not hold"),
        (lambda file: replace(file, "obs/_index", shape=(10**10,), dtype="S9", chunks=(9,)), "does not hold"),
        (lambda file: replace(file, "X/indices", data=file["X/indices"][:] + 2), "has an entry in column 31"),
        (lambda file: file["X"].pop("indptr"), "'X/indptr' is missing"),
        (spoil_chunk, "'X/data' cannot be read"),
        (link_elsewhere, "link to another file"),
        (store_elsewhere, "in other files"),
    ],
)
def test_damaged_hdf5_is_refused(tmp_path, damage, complaint):
    path = write_h5ad(tmp_path / "x.h5ad", sparse.csr_matrix(amounts()))
    with h5py.File(path, "a") as file:
        damage(file)
    assert complaint in refusal(path)


@pytest.mark.parametrize("place", [0, 3, 8, 12, 15])
def test_a_damaged_reference_to_a_string_is_refused(tmp_path, place):
    path = write_h5ad(tmp_path / "x.h5ad", amounts())
    with h5py.File(path) as file:
        start = file["obs/_index"].id.get_offset()
    damaged = bytearray(path.read_bytes())
    damaged[start + place] ^= 0x80
    path.write_bytes(damaged)
    assert "'obs/_index' has a string that is damaged" in refusal(path)


def test_names_in_many_parts_of_the_heap(tmp_path):
    names = [f"{number}" + "é" * (number % 40) for number in range(3000)]
    with h5py.File(tmp_path / "x.biom", "w", userblock_size=512) as file:
        biom.Table(np.ones((len(names), 2)), names, ["a", "b"]).to_hdf5(file, "test")
    assert run("convert", tmp_path / "x.biom", "-o", tmp_path / "x.npy").returncode == 0
    assert list(pd.read_csv(tmp_path / "x.npy.rows", sep="\t", dtype=str)["id"]) == names


def test_the_memory_follows_the_entries(tmp_path):
    """5 million entries, which lie across the vectors, may take 8 bytes each beside the sorter's 32 MB."""

    def peak_bytes(rows):
        places = (np.arange(rows)[:, None] % 20 + np.arange(0, 20000, 20)).ravel()
        values = np.random.default_rng(4).random(places.size, np.float32)
        matrix = sparse.csr_matrix((values, places, np.arange(rows + 1) * 1000), (rows, 20000))
        anndata.AnnData(matrix).write_h5ad(tmp_path / "x.h5ad")
        write_lines(tmp_path / "some", ["0", "1", "2", "20"])
        options = ("--transpose", "--extract", tmp_path / "some", "--report", tmp_path / "report.json")
        rows_of(tmp_path / "x.h5ad", "ps", *options)
        return json.loads((tmp_path / "report.json").read_text())["peak_memory_bytes"]

    assert peak_bytes(5000) - peak_bytes(40) < 8 * 5e6 + 32 * 2**20
