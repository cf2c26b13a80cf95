"""The effect of the user's decisions on tables of influence links."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, product
from typing import Literal

import numpy as np
import pandas as pd

from vasari.graph.connection import Graph
from vasari.graph.decisions import (
    IdPair,
    read_active_decisions,
    read_creators,
    read_periods,
    write_rejected_links,
)
from vasari.records.arrays import BoolArray
from vasari.records.decisions import Decision, format_justification

DECISION_BASIS = "decision"
"""The `basis` of a link that the user has confirmed."""

_LIST_COLUMNS = ("layers", "shared_nationalities", "shared_places")


class LinkDecisions:
    """The active decisions on links in `graph`, by the ids of the nodes that are scored.

    A rejected link between artists also rejects the links between their works, except a link that
    is confirmed itself, or that another of the works' artists could account for.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._by_pair: dict[IdPair, Decision] = {}
        for decision in read_active_decisions(graph, "link"):
            source_id, target_id = decision.subjects[0].scored_id, decision.subjects[1].scored_id
            if source_id != target_id:
                self._by_pair[source_id, target_id] = decision

    def list_pairs(
        self, *, is_confirmed: bool, kind: Literal["work", "artist"] | None = None
    ) -> list[IdPair]:
        """List the confirmed or the rejected links, between nodes of one `kind` or of both."""
        return [
            pair
            for pair, decision in self._by_pair.items()
            if decision.is_yes == is_confirmed and kind in (None, decision.subjects[0].kind)
        ]

    def find_decision(self, source_id: str, target_id: str) -> Decision | None:
        """Return the decision on a link, or else one on its works' artists that rejects it."""
        if decision := self._by_pair.get((source_id, target_id)):
            return decision
        return self._find_rejection(
            *(self._creators.get(work_id, frozenset()) for work_id in (source_id, target_id))
        )

    def update_edges(self) -> None:
        """Hide exactly the computed edges that are rejected."""
        write_rejected_links(
            self._graph,
            self.list_pairs(is_confirmed=False),
            self.list_pairs(is_confirmed=False, kind="artist"),
            self.list_pairs(is_confirmed=True, kind="work"),
        )

    def drop_rejected(
        self, links: pd.DataFrame, ids: Sequence[str] | pd.Index | None = None
    ) -> pd.DataFrame:
        """Return `links` without the rejected ones. Stored computed links need no such filter.

        `source` and `target` hold indices into `ids`, or else node ids.
        """
        if links.empty or not self.list_pairs(is_confirmed=False):
            return links
        if ids is None:
            indices, ids = pd.concat([links["source"], links["target"]]).factorize()
            sources, targets = indices[: len(links)], indices[len(links) :]
        else:
            sources, targets = links["source"].to_numpy(), links["target"].to_numpy()
        return links[~self._compute_rejected_mask(pd.Index(ids), sources, targets)]

    def add_confirmed(
        self, links: pd.DataFrame, kind: Literal["work", "artist"], *, node_id: str | None = None
    ) -> pd.DataFrame:
        """Add a row to `links` for each confirmed link of `kind` that it lacks.

        `source` and `target` hold node ids. A new row has no figures and no layers, and its years
        are those of the receiving works. With `node_id`, only the links to and from that node are
        added.
        """
        pairs = self.list_pairs(is_confirmed=True, kind=kind)
        if not pairs:
            return links
        candidates = links[links["source"].isin([source for source, _ in pairs])]
        present = set(zip(candidates["source"], candidates["target"], strict=True))
        periods = read_periods(self._graph, set().union(*pairs))
        rows: list[dict[str, object]] = []
        for source, target in pairs:
            if (source, target) in present or node_id not in (None, source, target):
                continue
            start, (first, last, *_) = periods[source].first_year, periods[target]
            if start is not None and first is not None and last is not None:
                if start <= last:
                    first = max(first, start)
                elif kind == "work":  # A date has changed since, and no path goes back in time.
                    continue
            row = {"source": source, "target": target, "year_from": first, "year_to": last}
            rows.append(row | {name: [] for name in _LIST_COLUMNS})
        if not rows:
            return links
        added = pd.DataFrame(rows, columns=links.columns)
        table = pd.concat([links.astype(object), added.astype(object)], ignore_index=True)
        dtypes = dict.fromkeys(("year_from", "year_to", "works"), "Int64")
        dtypes |= dict.fromkeys(("score", "lift", "resemblance", "prior"), "float64")
        return table.astype({key: dtypes[key] for key in table if key in dtypes}).infer_objects()

    def mark_confirmed(self, links: pd.DataFrame) -> pd.DataFrame:
        """Add `decision` to `links`: who confirmed each, when and why, or else null.

        If `links` has a `basis`, that of a confirmed link becomes `DECISION_BASIS`.
        """
        texts = {
            pair: f"confirmed by {format_justification(self._by_pair[pair])}"
            for pair in self.list_pairs(is_confirmed=True)
        }
        if not texts:
            return links.assign(decision=None)
        pairs = zip(links["source"], links["target"], strict=True)
        links = links.assign(decision=pd.Series(list(map(texts.get, pairs)), links.index, object))
        if "basis" in links:
            links["basis"] = links["basis"].mask(links["decision"].notna(), DECISION_BASIS)
        return links

    @cached_property
    def _creators(self) -> dict[str, frozenset[str]]:
        """The creators of each work by an artist of a rejected link, by work id."""
        artist_ids = set().union(*self.list_pairs(is_confirmed=False, kind="artist"))
        return read_creators(self._graph, artist_ids) if artist_ids else {}

    def _find_rejection(
        self, source_ids: frozenset[str], target_ids: frozenset[str]
    ) -> Decision | None:
        """Return one of the decisions if every link between two sets of artists is rejected."""
        decisions = list(map(self._by_pair.get, product(sorted(source_ids), sorted(target_ids))))
        are_rejected = all(decision and not decision.is_yes for decision in decisions)
        return decisions[0] if decisions and are_rejected else None

    def _compute_rejected_mask(
        self, ids: pd.Index, sources: np.ndarray, targets: np.ndarray
    ) -> BoolArray:
        """Mark the rejected links among millions, by comparing integer keys."""

        def match_pairs(pairs: list[IdPair]) -> BoolArray:
            indices = ids.get_indexer(list(chain.from_iterable(pairs))).reshape(-1, 2)
            indices = indices[(indices >= 0).all(axis=1)]
            return np.isin(keys, indices[:, 0] * len(ids) + indices[:, 1])

        keys = sources.astype(np.int64) * len(ids) + targets
        creator_sets = list({frozenset(), *self._creators.values()})
        is_rejected = np.array(
            [
                [
                    self._find_rejection(source_ids, target_ids) is not None
                    for target_ids in creator_sets
                ]
                for source_ids in creator_sets
            ]
        )
        set_indices = {creator_ids: index for index, creator_ids in enumerate(creator_sets)}
        codes = np.array([set_indices[self._creators.get(node_id, frozenset())] for node_id in ids])
        mask: BoolArray = is_rejected[codes[sources], codes[targets]]
        mask &= ~match_pairs(self.list_pairs(is_confirmed=True))
        return mask | match_pairs(self.list_pairs(is_confirmed=False))
