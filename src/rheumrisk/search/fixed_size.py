"""Subsets of one size, for a search that asks which few columns are best."""

from dataclasses import dataclass

import numpy as np

from rheumrisk.arrays import Booleans


@dataclass(frozen=True)
class FixedSize:
    """Subsets of `size` columns that hold those marked in `always`.

    Row i of `needs` marks column i, and every column that a subset with it must also have.
    """

    size: int
    needs: Booleans
    always: Booleans

    def repair(self, masks: Booleans, random: np.random.Generator) -> Booleans:
        """Build each subset afresh: its own columns in random order, then others, while they fit.

        An allowed subset comes back as it was. After a flipped bit, one column is swapped for another.
        """
        repaired = np.tile(self.always, (len(masks), 1))
        for columns in np.argsort(random.random(masks.shape) - masks, axis=1).T:
            grown = repaired | self.needs[columns]
            sizes = grown.sum(axis=1)
            np.copyto(repaired, grown, where=(sizes <= self.size)[:, None])
            if sizes.min() >= self.size and repaired.sum() == self.size * len(masks):
                break
        return repaired

    def enlargements(self, mask: Booleans) -> Booleans:
        """The subsets within the size that add one column to `mask`, with what that column needs."""
        grown = mask | self.needs[~mask]
        return grown[grown.sum(axis=1) <= self.size]
