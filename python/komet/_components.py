"""What `komet.pca` gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """The principal components of samples, or the principal coordinates of a table's rows."""

    scores: NDArray[np.float64]
    """A row for each point and a column for each component, as in a .eigenvec."""
    eigenvalues: NDArray[np.float64]
    """Largest first."""
    shares: NDArray[np.float64]
    """Each eigenvalue's share of the sum of them all."""
    names: list[str]
    """Of the points."""
    families: list[str]
    """PLINK's FID of each; empty where the input has none."""
    notes: list[str]
    """What was skipped or decided in reading the input, and which components cannot be relied on."""
    summary: str
    """What the command would print."""

    def to_pandas(self) -> "pandas.DataFrame":
        """The scores, as columns PC1, PC2, ... indexed by the names, as `covariates=` takes them."""
        import pandas

        # A name may repeat in another family.
        index = pandas.Index(self.names, name="IID")
        if self.families and not index.is_unique:
            index = pandas.MultiIndex.from_arrays([self.families, self.names], names=["FID", "IID"])
        return pandas.DataFrame(self.scores, index, [f"PC{n + 1}" for n in range(len(self.eigenvalues))])

    def __repr__(self) -> str:
        return self.summary.rstrip()
