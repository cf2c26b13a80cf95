"""Selection of one work to represent each artist on a link or a path."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.analytics.influence.period_baseline import PeriodBaseline
from vasari.analytics.sampling import select_evenly_spaced
from vasari.graph.analysis import read_state
from vasari.graph.influence import read_oeuvre
from vasari.pipeline.influence.computed_links import load_influence_space
from vasari.records.arrays import FloatArray
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from vasari.analytics.influence.discriminant_space import DiscriminantSpace

_MAX_CANDIDATES_PER_ARTIST = 200
_BACKWARD_COST_PER_YEAR = 1e6


def find_shortest_chain(points: Sequence[FloatArray], years: Sequence[FloatArray]) -> list[int]:
    """Choose one row from each group, minimising the total distance between consecutive choices.

    A step goes back in time only if there is no alternative.

    Parameters
    ----------
    points : sequence of ndarray of shape (works, dimensions)
        The candidates of each group.
    years : sequence of ndarray of shape (works,)
        The year of each candidate.

    Returns
    -------
    list of int
        A row index into each group.

    Examples
    --------
    >>> points = [np.array([[0.0], [5.0]]), np.array([[0.1], [4.0]])]
    >>> find_shortest_chain(points, [np.array([1900, 1900]), np.array([1890, 1910])])
    [1, 1]
    """
    from scipy.spatial.distance import cdist

    costs, backpointers = np.zeros(len(points[0])), []
    groups = zip(points, years, strict=True)
    for (from_points, from_years), (to_points, to_years) in pairwise(groups):
        backward_costs = _BACKWARD_COST_PER_YEAR * np.maximum(from_years[:, None] - to_years, 0)
        total_costs = costs[:, None] + cdist(from_points, to_points) + backward_costs
        backpointers.append(total_costs.argmin(axis=0))
        costs = total_costs.min(axis=0)
    chain = [int(costs.argmin())]
    for predecessors in reversed(backpointers):
        chain.append(int(predecessors[chain[-1]]))
    return chain[::-1]


class RepresentativeWorkSelector:
    """Select one work for each artist on a path, in date order wherever such works exist.

    A single link gets the pair that `explain` shows first, and a longer path the chain of the most
    similar works. An artist without dated works gets any work. If `work_ids` is given, no other
    work is selected.
    """

    def __init__(self, session: Session, work_ids: Collection[str] | None = None) -> None:
        def read_candidates(artist_id: str) -> pd.DataFrame:
            works = read_oeuvre(session.graph, artist_id)
            return works if work_ids is None else works[works["id"].isin(work_ids)]

        self._read_oeuvre = cache(read_candidates)
        self._space: DiscriminantSpace | None = None
        state = read_state(session.graph)
        if state.is_current and not state.unscored_reason:
            analysis = StoredAnalysis(session)
            self._space = load_influence_space(analysis)
            self._baseline = PeriodBaseline(analysis.timeline)
            self._work_ids = pd.Index(analysis.ids)

    def add_work_columns(self, steps: pd.DataFrame) -> pd.DataFrame:
        """Return `steps` with the work id columns `influencer_work` and `influenced_work`.

        Rows are grouped by their `path` column. Without that column, each row is its own path.
        """
        work_pairs: list[tuple[str | None, str | None]] = []
        for _, path_steps in steps.groupby(steps.get("path", steps.index), sort=False):
            artist_ids = [path_steps["influencer_id"].iloc[0], *path_steps["influenced_id"]]
            work_pairs += pairwise(self._select_works(artist_ids))
        columns = ["influencer_work", "influenced_work"]
        return steps.join(pd.DataFrame(work_pairs, steps.index, columns))

    def _select_works(self, artist_ids: list[str]) -> list[str | None]:
        """Return a work id for each of `artist_ids`, or None for an artist without works."""
        oeuvres = {artist_id: self._read_oeuvre(artist_id) for artist_id in artist_ids}
        selected_ids = {key: works["id"].iloc[0] for key, works in oeuvres.items() if len(works)}
        candidates = {
            artist_id: works[mask].sort_values("year", kind="stable")
            for artist_id, works in oeuvres.items()
            if (mask := works["scored"] if self._space else works["year"].notna()).any()
        }
        if candidates:
            selected_ids |= zip(candidates, self._select_chain([*candidates.values()]), strict=True)
        return [selected_ids.get(artist_id) for artist_id in artist_ids]

    def _select_chain(self, oeuvres: list[pd.DataFrame]) -> list[str]:
        """Return one work id from each of `oeuvres`, which are sorted by year."""
        if self._space and len(oeuvres) == 2:
            from vasari.pipeline.influence.example_pairs import rank_example_pairs  # Imports numba.

            sources, targets = (self._work_ids.get_indexer(works["id"]) for works in oeuvres)
            pair = rank_example_pairs(self._space, self._baseline, sources, targets)[0]
            return [self._work_ids[index] for index in pair]
        # The sample keeps each first and last work, on which the date order may depend.
        samples = [
            works.iloc[select_evenly_spaced(len(works), _MAX_CANDIDATES_PER_ARTIST)]
            for works in oeuvres
        ]
        row_indices = find_shortest_chain(
            [
                self._space.points[self._work_ids.get_indexer(works["id"])]
                if self._space
                else np.zeros((len(works), 1))
                for works in samples
            ],
            [works["year"].to_numpy(float) for works in samples],
        )
        return [works["id"].iloc[row] for works, row in zip(samples, row_indices, strict=True)]
