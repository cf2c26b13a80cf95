"""Nationalities and places of activity that two artists share: evidence that they could meet."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from vasari.records.arrays import BoolArray, IntArray
from vasari.text import normalize_search_text

SHARED_FACT_COLUMNS = {"nationalities": "shared_nationalities", "places": "shared_places"}
"""Each kind of fact, and the column of a link that lists the shared ones."""

SHARED_FACT_ODDS = float(np.e)
"""The factor in a source's odds for each kind of fact that it shares with the target."""


class FactIndex:
    """One kind of fact, compared without case, accents and punctuation.

    Parameters
    ----------
    names_by_artist : sequence of collections of str
        Each artist's values, such as their places of activity.
    """

    def __init__(self, names_by_artist: Sequence[Collection[str]]) -> None:
        index_by_key: dict[str, int] = {}
        self._names = [
            {
                index_by_key.setdefault(normalize_search_text(name), len(index_by_key)): name
                for name in names
            }
            for names in names_by_artist
        ]
        entries = [(artist, index) for artist, names in enumerate(self._names) for index in names]
        self._matrix = sparse.csr_array(
            (np.ones(len(entries)), tuple(np.array(entries, int).reshape(-1, 2).T)),
            shape=(len(self._names), len(index_by_key)),
        )

    def compute_shared_mask(self, targets: IntArray) -> BoolArray:
        """Mask, with shape (targets, artists), the artists who share a value with each target."""
        return (self._matrix[targets] @ self._matrix.T).toarray() > 0

    def list_shared_names(self, sources: IntArray, targets: IntArray) -> list[list[str]]:
        """List the values that the artists ``sources[i]`` and ``targets[i]`` both have."""
        no_names: list[str] = []  # one object for all, since there may be millions of pairs
        names = self._names
        return [
            [name for index, name in names[target].items() if index in names[source]] or no_names
            for source, target in zip(sources.tolist(), targets.tolist(), strict=True)
        ]
