"""What a search gives."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core

if TYPE_CHECKING:
    import pandas
    import pyarrow
    import scipy.sparse

Coded = tuple[NDArray[np.int32], NDArray[np.object_]]


def _coded(texts: list[str]) -> Coded:
    """The distinct texts, and the place of each text among those."""
    places: dict[str, int] = {}
    codes = np.fromiter((places.setdefault(text, len(places)) for text in texts), np.int32, len(texts))
    return codes, np.array(list(places), object)


def _as_unicode(texts: NDArray[np.object_]) -> list[str]:
    """Arrow holds only UTF-8, so any other byte becomes \\xHH."""
    return [text.encode(errors="surrogateescape").decode(errors="backslashreplace") for text in texts]


class Result:
    """The rows of a search, with the columns and in the order of the command's text.

    `result["value"]` is a column, as a NumPy array, and `len(result)` is the number of rows. After a search
    with `output=`, the rows are in that file, and there are no columns here.

    Attributes:
        metric: The name of the function that searched.
        columns: The columns' names.
        ids: The label of each vector that was compared. The graphs have their rows and columns in this order.
        indices: The number of each of those in the input, which is what the columns i, j and k hold.
        notes: What was skipped or decided in reading the input.
        summary: What the command would print.
    """

    def __init__(self, rows: _core.Rows, reword: Callable[[str], str]) -> None:
        self.metric: str = rows.metric
        self.columns: list[str] = rows.columns
        self.ids: NDArray[np.object_] = np.array(rows.ids(), object)
        self.indices: NDArray[np.int64] = rows.records()
        self.notes: list[str] = [reword(note) for note in rows.notes]
        self.summary: str = reword(rows.summary)
        self._count = rows.count
        self._neighbors = rows.neighbors

        # Labels are kept once for each vector, and a row has only the places of its vectors.
        self._numbers = {
            name: rows.numbers(name)
            for name in self.columns
            if not name.startswith(("id_", "chrom_", "pos_"))
        }
        for numbers in self._numbers.values():
            numbers.flags.writeable = False
        self._positions = rows.positions()
        self._chromosomes = _coded(rows.chromosomes())
        alleles = rows.alleles() if "allele_i" in self.columns else []
        self._alleles = _coded(alleles or ["low", "high"] * len(self.ids))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[str]:
        """Over the columns' names, as for a DataFrame."""
        return iter(self.columns)

    def __repr__(self) -> str:
        return "\n".join([self.summary.rstrip(), f"  columns  {', '.join(self.columns) or 'none here'}"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            self._require_rows()
            raise KeyError(f"{name!r} is no column; they are {', '.join(self.columns)}")
        numbers, texts = self._column(name)
        return numbers if texts is None else texts[numbers]

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a DataFrame, with labels, chromosomes and alleles as categories."""
        import pandas

        def convert(numbers: NDArray[Any], texts: NDArray[np.object_] | None) -> Any:
            if texts is None:
                return numbers if numbers.flags.writeable else numbers.copy()
            return pandas.Categorical.from_codes(numbers, pandas.Index(texts, dtype=object))

        self._require_rows()
        return pandas.DataFrame({name: convert(*self._column(name)) for name in self.columns}, copy=False)

    def to_arrow(self) -> "pyarrow.Table":
        """The rows as an Arrow table, with text in dictionaries. `pyarrow.parquet.write_table` saves it."""
        import pyarrow

        def convert(numbers: NDArray[Any], texts: NDArray[np.object_] | None) -> Any:
            if texts is None:
                return numbers
            return pyarrow.DictionaryArray.from_arrays(
                numbers, pyarrow.array(_as_unicode(texts), pyarrow.string())
            )

        self._require_rows()
        return pyarrow.table({name: convert(*self._column(name)) for name in self.columns})

    def to_sparse(self) -> "scipy.sparse.csr_array":
        """The pairs as a symmetric graph of their values, over the vectors in `ids`.

        For CCC and DUO, a pair has the largest value of its rows.
        """
        import scipy.sparse

        rows, columns, values = self._edges()
        order = np.lexsort((-values, columns, rows))
        rows, columns, values = rows[order], columns[order], values[order]
        is_first = np.ones(len(order), bool)
        is_first[1:] = (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1])
        return self._graph(scipy.sparse.csr_array, rows[is_first], columns[is_first], values[is_first])

    def to_neighbors(self) -> "scipy.sparse.csr_matrix":
        """The graph of a search with `neighbors=K`, as scikit-learn's `metric="precomputed"` takes it.

        As from `KNeighborsTransformer(mode="distance")`, each row has an explicit zero for its own vector,
        and then the distances of its K nearest, rising. The distance is 1 minus the value: for PS, it is
        Bray-Curtis. A vector has fewer if fewer of its pairs are defined, or pass a threshold or a filter.
        """
        import scipy.sparse

        if self._neighbors is None:
            raise ValueError("to_neighbors needs the result of a search with neighbors=K")
        if self.metric not in ("ps", "ld"):
            raise ValueError(f"the values of {self.metric} give no distance; use to_sparse for their graph")
        rows, columns, values = self._edges()
        own = np.arange(len(self.ids))
        rows, columns = np.concatenate([own, rows]), np.concatenate([own, columns])
        values = np.concatenate([np.full(len(own), np.inf), values])
        order = np.lexsort((columns, -values, rows))
        ranks = np.arange(len(order)) - np.searchsorted(rows[order], own)[rows[order]]
        kept = order[ranks <= self._neighbors]
        return self._graph(
            scipy.sparse.csr_matrix, rows[kept], columns[kept], np.maximum(1 - values[kept], 0)
        )

    def _require_rows(self) -> None:
        if not self.columns:
            raise ValueError("the rows went to output=; read that file, or for a store call komet.read_store")

    def _column(self, name: str) -> tuple[NDArray[Any], NDArray[np.object_] | None]:
        """Its numbers, and for a column of text the texts that those stand for."""
        kind, _, vector = name.rpartition("_")
        if vector not in ("i", "j", "k"):
            return self._numbers[name], None
        places = self._numbers[vector]
        if kind == "id":
            return places.astype(np.int32), self.ids
        if kind == "chrom":
            return self._chromosomes[0][places], self._chromosomes[1]
        if kind == "allele":
            return self._alleles[0][2 * places + self._numbers[name]], self._alleles[1]
        return (self._positions if kind == "pos" else self.indices)[places], None

    def _edges(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[Any]]:
        """Each row in both directions."""
        self._require_rows()
        if "k" in self.columns:
            raise ValueError("a graph is of pairs, and these rows are triples")
        i, j, values = self._numbers["i"], self._numbers["j"], self._numbers["value"]
        return np.concatenate([i, j]), np.concatenate([j, i]), np.concatenate([values, values])

    def _graph(
        self, kind: Any, rows: NDArray[np.int64], columns: NDArray[np.int64], values: NDArray[Any]
    ) -> Any:
        """Of entries that are sorted by row. Much of scikit-learn takes only 32-bit indices."""
        size = len(self.ids)
        index = np.int32 if max(size, len(rows)) < 2**31 else np.int64
        starts = np.searchsorted(rows, np.arange(size + 1))
        return kind((values, columns.astype(index), starts.astype(index)), shape=(size, size))
