"""Makes a request's input of whatever holds the data. It imports none of the libraries that it knows."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class HasShape(Protocol):
    """A SciPy sparse array or matrix, a DataFrame or an AnnData."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Path | Sequence[Path] | ArrayLike | HasShape


def is_a(value: object, module: str, name: str) -> bool:
    """A module that has not been imported has made no object."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def paths_in(data: Any) -> list[str]:
    """Empty if the data is in memory."""
    items = [data] if is_path(data) else data
    if not isinstance(items, list | tuple):
        return []
    if not items:
        raise ValueError("the list of inputs is empty")
    paths = [os.fsdecode(item) for item in items] if all(map(is_path, items)) else []
    if any("\0" in path for path in paths):
        raise ValueError("the name of an input holds a null character")
    return paths


def _names(labels: Iterable[object]) -> list[str]:
    return [str(label) for label in labels]


def _real(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind not in "biuf":
        raise TypeError(f"the table must hold real numbers, and its dtype is {values.dtype}")
    return values.astype(np.float64) if values.dtype.itemsize > 8 else values


def _values_of_frame(frame: Any) -> Any:
    others = [name for name, dtype in frame.dtypes.items() if dtype.kind not in "biuf"]
    if others:
        raise TypeError(
            f"the DataFrame's column {others[0]!r} does not hold numbers; drop it, or if it names the rows, "
            "make it the index with set_index"
        )
    dtypes = set(frame.dtypes)
    if dtypes and all(is_a(dtype, "pandas", "SparseDtype") and dtype.fill_value == 0 for dtype in dtypes):
        return frame.sparse.to_coo()
    if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
        return frame.to_numpy()
    return frame.to_numpy(np.float64, na_value=np.nan)


def _values_of_anndata(data: Any, name: object) -> tuple[Any, Iterable[object]]:
    """A table and its columns' names. Layers go by the same names as in a .h5ad file."""
    layer = None if name is None or name == "X" else str(name).removeprefix("layers/")
    if data.isbacked and layer in (None, "raw") and layer not in data.layers:
        raise ValueError("the AnnData's table is on disk; give its file's name, or data.to_memory()")
    if layer == "raw" and "raw" not in data.layers and data.raw is not None:
        return data.raw.X, data.raw.var_names
    if layer is not None and layer not in data.layers:
        raise ValueError(f"the AnnData has no layer {layer!r}; its layers are {list(data.layers)}")
    if layer is not None:
        return data.layers[layer], data.var_names
    if data.X is None:
        raise ValueError(f"the AnnData has no X; give layer= one of {list(data.layers)}")
    return data.X, data.var_names


def _table(values: Any, row_names: list[str], column_names: list[str]) -> _core.Table:
    is_sparse = "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(values)
    if is_a(values, "numpy.ma", "MaskedArray"):
        values = np.where(values.mask, np.nan, _real(values.data))
    if not is_sparse:
        values = _real(np.asarray(values))
    if values.ndim != 2:
        raise ValueError(f"the table must have two dimensions, and its shape is {values.shape}")
    table = _core.Table(values.shape[0], values.shape[1], row_names, column_names)
    if not is_sparse:
        table.set_dense(values)
        return table

    values = values if values.format in ("csr", "csc") else values.tocsr()
    starts, places, cells = map(np.ascontiguousarray, (values.indptr, values.indices, values.data))
    by_columns = values.format == "csc"
    if len(starts) != values.shape[by_columns] + 1 or len(places) != len(cells):
        raise ValueError("the sparse array's indptr, indices and data do not fit its shape or each other")
    table.set_sparse(by_columns, starts, places, _real(cells))
    return table


def table_of(data: Any, layer: object) -> _core.Table:
    if is_a(data, "anndata", "AnnData"):
        values, columns = _values_of_anndata(data, layer)
        return _table(values, _names(data.obs_names), _names(columns))
    if layer is not None:
        raise ValueError("layer= is for an AnnData or a .h5ad file; leave it out")
    if is_a(data, "biom", "Table"):
        return _table(data.matrix_data, _names(data.ids("observation")), _names(data.ids("sample")))
    if isinstance(data, Iterator | set):
        raise TypeError("give several inputs in a list, whose order numbers their vectors: sorted(paths)")
    if is_a(data, "pandas", "DataFrame"):
        return _table(_values_of_frame(data), _names(data.index), _names(data.columns))
    return _table(data, [], [])
