"""The package's functions."""

import os
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from inspect import cleandoc
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core, _sheets
from ._components import Components
from ._inputs import Data, is_path, paths_in, table_of
from ._keywords import help_for, in_python_terms, words_for
from ._memory import free_memory
from ._options import (
    CccOptions,
    DuoOptions,
    EpistasisOptions,
    LdOptions,
    PcaOptions,
    PdistOptions,
    PsOptions,
    StoreOptions,
)
from ._result import Result
from ._worker import worker

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Reword = Callable[[str], str]

# The subcommand of each function, and the keywords that it takes.
SIGNATURES: dict[str, tuple[str, frozenset[str]]] = {
    "ccc": ("ccc", CccOptions.__optional_keys__),
    "duo": ("duo", DuoOptions.__optional_keys__),
    "ps": ("ps", PsOptions.__optional_keys__),
    "ld": ("ld", LdOptions.__optional_keys__),
    "epistasis": ("epistasis", EpistasisOptions.__optional_keys__),
    "pca": ("pca", PcaOptions.__optional_keys__),
    "pdist": ("ps", PdistOptions.__optional_keys__),
    "read_store": ("view", StoreOptions.__optional_keys__),
}

_DATA = """`data` is a path, a list of paths with the same samples, an array, a SciPy sparse array,
a DataFrame or an AnnData. A table's rows are the vectors, unless `transpose=True`."""


def _request(command: str, data: Data, options: dict[str, Any]) -> _core.Request:
    covariates = None if is_path(options.get("covariates")) else options.pop("covariates", None)
    groups = None if is_path(options.get("groups")) else options.pop("groups", None)
    if groups is not None and command != "epistasis":
        raise TypeError(
            "groups= needs the samples' names: give a file, a DataFrame, or a Series indexed by them"
        )
    if covariates is not None and "pcs" in options:
        raise ValueError("give covariates= or pcs=, not both")

    paths = paths_in(data)
    table = None if paths else table_of(data, options.pop("layer", None))
    request = _core.Request(command, words_for(command, options), paths or [f"<{type(data).__name__}>"])
    request.has_output = "output" in options
    if table is not None:
        request.set_table(table)
    if covariates is not None:
        _sheets.add_covariates(request, covariates)
    if groups is not None:
        _sheets.set_status(request, groups)
    return request


def _call(
    function: str,
    data: Data,
    keywords: Mapping[str, Any],
    work: Callable[[_core.Request, _core.Watch, Reword], T],
) -> T:
    command, known = SIGNATURES[function]
    for keyword in keywords:
        if keyword not in known:
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}")
    options = {keyword: value for keyword, value in keywords.items() if value is not None}
    sheets = [keyword for keyword in ("covariates", "groups") if _sheets.is_sheet(options.get(keyword))]

    with ExitStack() as cleanup:
        folder = cleanup.enter_context(TemporaryDirectory(prefix="komet-")) if sheets else ""
        for keyword in sheets:
            path = Path(folder, f"<{keyword}>")
            _sheets.write_sheet(options[keyword], path)
            options[keyword] = path

        def reword(text: str) -> str:
            return in_python_terms(text.replace(f"{folder}/", "") if sheets else text, command)

        def start(watch: _core.Watch) -> T:
            request.free_memory = free_memory()
            return work(request, watch, reword)

        request = _request(command, data, options)
        try:
            return worker.run(start, bool(options.get("quiet")))
        except (ValueError, MemoryError) as error:
            if type(error) not in (ValueError, MemoryError):
                raise
            raise type(error)(reword(str(error))) from None


def _find_rows(
    function: str,
    data: Data,
    options: Mapping[str, Any],
    find: Callable[[_core.Request, _core.Watch], _core.Rows] = _core.search,
) -> Result:
    def work(request: _core.Request, watch: _core.Watch, reword: Reword) -> tuple[Result, str]:
        rows = find(request, watch)
        return Result(rows, reword), reword(rows.warning)

    result, warning = _call(function, data, options, work)
    if warning:
        warnings.warn(warning, stacklevel=3)
    return result


def _with_options(function: F) -> F:
    """Ends its docstring with the command's help for each keyword."""
    command, keywords = SIGNATURES[function.__name__]
    parts = [
        cleandoc(function.__doc__ or ""),
        "" if command == "view" else _DATA,
        help_for(command, keywords),
    ]
    function.__doc__ = "\n\n".join(filter(None, parts))
    return function


@_with_options
def ccc(data: Data, /, **options: Unpack[CccOptions]) -> Result:
    """The Custom Correlation Coefficient: pairs or triples of alleles that occur together.

    A table holds 0, 1 or 2 copies of an allele, and NaN for a missing call.
    """
    return _find_rows("ccc", data, options)


@_with_options
def duo(data: Data, /, **options: Unpack[DuoOptions]) -> Result:
    """DUO: pairs or triples of vectors that are high or low together.

    NaN is a missing cell.
    """
    return _find_rows("duo", data, options)


@_with_options
def ps(data: Data, /, **options: Unpack[PsOptions]) -> Result:
    """Proportional Similarity, which is 1 minus Bray-Curtis: pairs or triples with like abundances.

    `komet.ps(table, neighbors=15).to_neighbors()` is the exact graph of nearest neighbours.
    """
    return _find_rows("ps", data, options)


@_with_options
def ld(data: Data, /, **options: Unpack[LdOptions]) -> Result:
    """Linkage disequilibrium: r squared of pairs of variants, with r and p.

    `covariates` may be a DataFrame or a Series with the samples' names, or an array with a row for each.
    """
    return _find_rows("ld", data, options)


@_with_options
def epistasis(data: Data, /, **options: Unpack[EpistasisOptions]) -> Result:
    """BOOST's test: pairs of variants that act together on being a case.

    `groups` may be a DataFrame or a Series with the samples' names, or an array that has 1 for each case and
    0 for each control.
    """
    return _find_rows("epistasis", data, options)


@_with_options
def pdist(data: Data, /, **options: Unpack[PdistOptions]) -> NDArray[np.float64]:
    """The Bray-Curtis distance of every pair of rows, in the order of `scipy.spatial.distance.pdist`.

    The values must not be negative. Two rows of zeros have the distance NaN.
    """
    return _call("pdist", data, options, lambda request, watch, _: _core.pair_distances(request, watch))


@_with_options
def pca(data: Data, /, **options: Unpack[PcaOptions]) -> Components:
    """The principal components of genotypes' samples, or the principal coordinates of a table's rows.

    A table holds abundances, unless `genotypes=True`. No file is written without `output`.
    """

    def work(request: _core.Request, watch: _core.Watch, reword: Reword) -> Components:
        found = _core.find_components(request, watch)
        values = found.values()
        return Components(
            scores=found.scores().reshape(len(values), -1).T,
            eigenvalues=values,
            shares=values / found.total if found.total > 0 else np.zeros_like(values),
            names=found.names(),
            families=found.families(),
            notes=[reword(note) for note in found.notes],
            summary=reword(found.summary),
        )

    return _call("pca", data, options, work)


@_with_options
def read_store(folder: str | os.PathLike[str], /, **options: Unpack[StoreOptions]) -> Result:
    """The rows of a finished search, from the store that `output="NAME.komet"` or the command made."""
    Path(folder).stat()  # Raises FileNotFoundError and the like.
    return _find_rows("read_store", folder, options, _core.read_store)
