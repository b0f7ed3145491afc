"""Covariates and groups that are given as objects. With names they become a sheet, which the library matches
to the samples as it does any other. Without, they are taken in the samples' order."""

from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._inputs import is_a


def _has_names(value: Any) -> bool:
    """Sorting or filtering leaves the old row numbers behind, as an index of integers that has no name."""
    return value.index.name is not None or value.index.dtype.kind not in "iu"


def is_sheet(value: Any) -> bool:
    if not is_a(value, "pandas", "Series"):
        return is_a(value, "pandas", "DataFrame")
    if not _has_names(value) and not np.array_equal(value.index, np.arange(len(value))):
        raise ValueError(
            "the Series' index may be row numbers or the samples' names; give series.to_numpy() to go by "
            'position, or series.rename_axis("IID") to go by name'
        )
    return _has_names(value)


def write_sheet(value: Any, path: Path) -> None:
    """A DataFrame whose index is only row numbers must have the names in a column."""
    frame = value.to_frame("value" if value.name is None else value.name) if value.ndim == 1 else value
    frame = frame.astype({name: "Int8" for name, dtype in frame.dtypes.items() if dtype.kind == "b"})
    titles = ["FID", "IID"] if frame.index.nlevels == 2 else ["IID"]
    has_names = _has_names(frame)
    frame.to_csv(
        path,
        sep="\t",
        na_rep="NA",
        index=has_names,
        index_label=titles if has_names else None,
        errors="surrogateescape",
    )


def add_covariates(request: _core.Request, value: Any) -> None:
    values = np.asarray(value, np.float64)
    if values.ndim not in (1, 2) or values.size == 0 or not np.isfinite(values).all():
        raise ValueError(
            "covariates= needs finite numbers, a row for each sample and a column for each covariate"
        )
    for number, column in enumerate(values.reshape(len(values), -1).T):
        request.add_covariate(f"column {number}", column.tolist())


def set_status(request: _core.Request, value: Any) -> None:
    """The greater of its two values stands for a case. NaN is unknown."""
    values = np.asarray(value)
    if values.ndim != 1 or values.dtype.kind not in "biuf":
        raise TypeError(
            "groups= needs a number or a bool for each sample, or a Series with their names as its index"
        )
    kinds = np.unique(values[~np.isnan(values)])
    if len(kinds) != 2:
        raise ValueError(
            f"groups= has {len(kinds)} different values, and a test needs two: for controls and for cases; "
            "give NaN for the others"
        )
    request.set_status(np.where(np.isnan(values), -1, values == kinds[1]).tolist())
