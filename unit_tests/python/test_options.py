"""The keywords are the command's options, and mistakes are ordinary exceptions."""

import re

import numpy as np
import pytest
from studies import command, counts

import komet
from komet._functions import SIGNATURES


def options_in_help(name):
    options = re.findall(r"^  (?:-\w,)?--([a-z-]+)", command(name, "--help"), re.MULTILINE)
    return {option.replace("-", "_") for option in options} - {"help"}


@pytest.mark.parametrize("name", ["ccc", "duo", "ps", "ld", "epistasis", "pca"])
def test_typed_keywords_are_the_options_in_the_commands_help(name):
    assert SIGNATURES[name][1] == options_in_help(name)
    assert all(f"\n    {keyword}=" in getattr(komet, name).__doc__ for keyword in SIGNATURES[name][1])


def test_version_is_the_commands():
    assert command("--version").split() == ["komet", komet.__version__]


def test_flags_lists_and_dashes(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("id,-x,y,z,w\na,1,2,3,9\nb,4,5,6,1\nc,2,2,7,1\n")
    expected = komet.pdist([[2, 9], [5, 1], [2, 1]])
    np.testing.assert_array_equal(komet.pdist(table, drop_column=["-x", "z"], header=True), expected)
    table.write_text("2,9\n5,1\n2,1\n")
    np.testing.assert_array_equal(komet.pdist(table, header=False, row_labels=False), expected)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"treshold": 0.5}, TypeError, r"ps\(\) got an unexpected keyword argument 'treshold'"),
        ({"maf": 0.1}, TypeError, "unexpected keyword"),
        ({"transpose": "no"}, TypeError, "True or False"),
        ({"top": True}, TypeError, "takes a value"),
        ({"keep": ["a", "b"]}, TypeError, "name of a file"),
        ({"top": 0}, ValueError, "^top=: '0' is not a whole number"),
        ({"resume": True}, ValueError, 'resume=True needs a store; give output="NAME.komet"'),
        ({"format": "npy"}, ValueError, "format= is for files"),
        ({"keep": "absent.txt"}, FileNotFoundError, "absent.txt"),
        ({"output": "absent/rows.tsv"}, FileNotFoundError, "absent/rows.tsv"),
        ({"max_output": "1K"}, MemoryError, "keep fewer with threshold= or top="),
        ({"max_output": "1K", "threshold": 0.1}, MemoryError, "keep fewer"),
    ],
)
def test_mistakes(keywords, error, words):
    with pytest.raises(error, match=words):
        komet.ps(counts(), **keywords)


def test_pdist_and_read_store_take_a_part_of_their_commands_options():
    assert SIGNATURES["read_store"][1] < options_in_help("view")
    assert SIGNATURES["pdist"][1] < SIGNATURES["ps"][1]
    with pytest.raises(TypeError, match="threshold"):
        komet.pdist(counts(), threshold=0.5)


def test_missing_files(tmp_path):
    for read in (komet.ccc, komet.pca, komet.read_store):
        with pytest.raises(FileNotFoundError, match="absent"):
            read(tmp_path / "absent.bed")
    (tmp_path / "folder.npy").mkdir()
    with pytest.raises(IsADirectoryError):
        komet.ps(tmp_path / "folder.npy")


def test_a_result_beyond_any_memory_is_refused():
    table = np.broadcast_to(np.float32([1, 2]), (1_500_000, 2))
    with pytest.raises(MemoryError, match="1,500,000 vectors"):
        komet.pdist(table)
    with pytest.raises(MemoryError, match=r"about .* rows would take"):
        komet.ps(table[:20_000], way=3)


def test_a_warning_is_pythons():
    with pytest.warns(UserWarning, match='middle="missing"') as caught:
        komet.duo(np.where(counts() == 5, np.nan, counts()), threshold=0.7, normalize="none")
    assert caught[0].filename == __file__
