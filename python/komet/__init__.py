"""Komet finds the related pairs and triples in a large set of vectors.

    result = komet.ccc("study.bed", threshold=0.7)
    result["value"], result.to_pandas()

`ccc`, `duo`, `ps`, `ld`, `epistasis` and `pca` do what the commands of those names do. They take files,
arrays, sparse arrays, DataFrames and AnnData, and the command's options as keywords, with _ for -.
`pdist` gives all Bray-Curtis distances, and `read_store` the rows of a finished search.
"""

from ._spins import short_spins as _short_spins

with _short_spins():
    from . import _core

from ._components import Components
from ._functions import ccc, duo, epistasis, ld, pca, pdist, ps, read_store
from ._result import Result

__all__ = ["Components", "Result", "ccc", "duo", "epistasis", "ld", "pca", "pdist", "ps", "read_store"]
__version__: str = _core.version
