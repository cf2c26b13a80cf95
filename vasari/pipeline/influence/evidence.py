"""Collection of the evidence for a link between two artists or two works."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vasari.analytics.authorship import has_shared_artist
from vasari.analytics.influence.artist_links import ARTIST_LAYER_THRESHOLD
from vasari.analytics.influence.period_baseline import PeriodBaseline
from vasari.analytics.influence.pruning import has_enough_evidence
from vasari.analytics.influence.region_matching import match_regions
from vasari.analytics.influence.shared_facts import SHARED_FACT_COLUMNS, SHARED_FACT_ODDS
from vasari.analytics.influence.work_links import (
    WORK_LAYER_THRESHOLD,
    compute_layer_percentiles,
    compute_link_scores,
    rank_source_work,
)
from vasari.errors import VasariError
from vasari.graph.connection import Row
from vasari.graph.influence import read_computed_link, read_documented_links, read_echo_similarities
from vasari.graph.lookup import read_work_record, read_work_summaries
from vasari.pipeline.decisions.explanations import describe_link_decisions
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.influence import explanation_text as text
from vasari.pipeline.influence.computed_links import load_source_model
from vasari.pipeline.influence.endpoints import Endpoint
from vasari.pipeline.influence.example_pairs import (
    can_precede,
    find_nearest_pairs,
    rank_example_pairs,
)
from vasari.pipeline.influence.explanation import Explanation
from vasari.records.arrays import IntArray
from vasari.records.works import WORK_COLUMNS
from vasari.registry.layers import COMBINED_LAYER
from vasari.session.lookup import describe_work
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

_MAX_EXAMPLE_PAIRS = 3


class _Examples(NamedTuple):
    """The fields of `Explanation` that describe its example pairs of works."""

    works: pd.DataFrame
    regions: pd.DataFrame
    outlines: dict[str, list[Row]]


class EvidenceCollector:
    """Builds explanations from the stored analysis, by whose indices it refers to works.

    `layer` names the layer in which the link was found, if it was found in one.
    """

    def __init__(self, session: Session, layer: str | None = None) -> None:
        analysis = self._analysis = StoredAnalysis(session)
        self._layer = analysis.resolve_layer_name(layer) if layer else None
        self._session, self._graph = session, session.graph
        self._work_ids = pd.Index(analysis.ids)
        self._model = load_source_model(analysis)
        self._space, self._timeline = self._model.space, analysis.timeline
        self._baseline = PeriodBaseline(self._timeline)
        self._decisions = LinkDecisions(self._graph)

    def explain_artists(
        self, first: Endpoint, second: Endpoint, example_works: Sequence[Endpoint] = ()
    ) -> Explanation:
        """Explain the link from artist `first` to `second`, or the reverse if the dates need it.

        A link that is documented or decided is never reversed. `example_works`, one by each of the
        two in that order, become the first example pair.
        """
        work_indices = {end: self._get_work_indices(end) for end in (first, second)}
        first_index, second_index = self._space.artist_ids.get_indexer([first.id, second.id])
        sources_of_first = self._score_possible_sources(first_index)
        sources_of_second = self._score_possible_sources(second_index)
        is_forward = first_index in sources_of_second.index
        is_claimed = bool(
            self._read_documented_link(first, second).size
            or self._decisions.find_decision(first.id, second.id)
        )
        is_reversed = not (is_forward or is_claimed) and second_index in sources_of_first.index
        if is_reversed:
            source, target, candidates = second, first, sources_of_first
            source_index, target_index = second_index, first_index
        else:
            source, target, candidates = first, second, sources_of_second
            source_index, target_index = first_index, second_index

        stored_link = read_computed_link(self._graph, source.id, target.id)
        example_pairs = rank_example_pairs(
            self._space, self._baseline, work_indices[source], work_indices[target]
        )
        closest_pair = example_pairs[0]
        if example_works:
            indices = list(
                map(self._get_example_index, example_works, (first, second), strict=True)
            )
            example_pairs.insert(0, (indices[is_reversed], indices[not is_reversed]))
        example_pairs = list(dict.fromkeys(example_pairs))[:_MAX_EXAMPLE_PAIRS]
        closest_row = example_pairs.index(closest_pair)
        examples = self._collect_examples(*np.array(example_pairs).T)
        pair, is_supported = None, False
        if is_forward or is_reversed:
            pairs, percentiles = self._model.add_evidence(candidates.loc[[source_index]])
            [pair], [is_supported] = pairs.to_dict("records"), has_enough_evidence(pairs)
        else:
            percentiles = self._model.compute_layer_percentiles(
                np.array([source_index]), np.array([target_index]), [work_indices[target]]
            )
        layers = build_layer_table(percentiles, ARTIST_LAYER_THRESHOLD)

        is_linked = stored_link is not None
        decision = self._decisions.find_decision(source.id, target.id)
        sentences = describe_link_decisions(self._decisions, source.id, target.id)
        sentences += [text.describe_reversal(first.name, second.name)] if is_reversed else []
        documented_link = self._read_documented_link(source, target)
        is_only_documented = not (is_linked or documented_link.empty)
        if is_only_documented:
            sentences += text.describe_documented_links(
                documented_link, self._model.artists["name"]
            )
        if decision and pair:
            sentences.append(text.describe_decided_link(pair["lift"], pair["score"]))
        elif not pair and is_claimed:
            sentences.append(text.describe_missing_earlier_work(source.name, target.name))
        elif pair and is_only_documented and not is_supported:
            sentences.append(text.describe_unsupported_claim(pair["lift"], pair["score"]))
        else:
            sentences.append(
                text.describe_artist_verdict(
                    source.name, target.name, pair, is_linked=is_linked, is_supported=is_supported
                )
            )
        if self._layer and len(candidates) > 1:
            sentences.append(self._describe_chosen_layer(self._layer, layers))
        if stored_link and "lift" not in stored_link:
            sentences.append(text.OUTDATED_LINK_NOTE)
        if pair:
            sentences += self._describe_pair(source, target, pair)
            sentences.append(text.describe_source_rank(target.name, candidates, source_index))
        if len(candidates) > 1:
            # The receiving works were selected for this source, so no simple chance rate applies.
            sentences += text.describe_layers(
                layers, ARTIST_LAYER_THRESHOLD, None, "the other possible sources"
            )
        if closest_row:
            sentences.append(text.describe_example_works(examples.works.iloc[0]))
        sentences.append(text.describe_closest_works(examples.works.iloc[closest_row]))
        sentences += [
            text.describe_career(end.name, self._timeline.time[work_indices[end]])
            for end in (source, target)
        ]
        sentences += self._describe_artist_facts([source.id], [target.id])
        values = pair or {}
        return Explanation(
            kind="artists",
            source=source,
            target=target,
            linked=is_linked,
            decision=decision.value if decision else None,
            score=values.get("score"),
            sentences=(*dict.fromkeys(sentences), text.RESEMBLANCE_CAVEAT),
            layer=self._layer,
            threshold=ARTIST_LAYER_THRESHOLD,
            layers=layers,
            **examples._asdict(),
            _get_thumbnail_path=self._session.get_thumbnail_path,
            lift=values.get("lift"),
            work_count=values.get("works"),
            direction=values.get("direction"),
            shared_nationalities=tuple(values.get("shared_nationalities", ())),
            shared_places=tuple(values.get("shared_places", ())),
        )

    def explain_works(self, first: Endpoint, second: Endpoint) -> Explanation:
        """Explain the link from work `first` to `second`, or the reverse if the dates need it.

        One of the two may be an artist, who stands for their work nearest to the other.
        """
        sources, targets = self._get_work_indices(first), self._get_work_indices(second)
        if np.isin(sources, targets).any():
            reason = "one painting" if first.kind == second.kind else "an artist and their own work"
            raise VasariError(f"{first.name} and {second.name} are {reason}, so there is no link.")
        is_forward = can_precede(self._timeline, sources, targets)
        is_reversed = not is_forward and can_precede(self._timeline, targets, sources)
        if is_reversed:
            sources, targets = targets, sources
        earlier, later = (
            indices[:1] for indices in find_nearest_pairs(self._space, sources, targets)
        )
        pair_indices = [earlier[0], later[0]]
        rows = read_work_summaries(self._graph, self._work_ids[pair_indices]).to_dict("records")
        source, target = (Endpoint("work", row["id"], describe_work(row)) for row in rows)

        percentiles = compute_layer_percentiles(self._space, self._baseline, earlier, later)
        layers = build_layer_table(percentiles, WORK_LAYER_THRESHOLD)
        examples = self._collect_examples(earlier, later)
        is_linked = read_computed_link(self._graph, source.id, target.id) is not None
        [closer_than], closeness = self._baseline.compare_pairs(self._space.points, earlier, later)
        score = float(compute_link_scores(closeness, percentiles)[0])
        lift = float(self._baseline.compute_lifts(self._space.points, earlier, later)[0])
        is_ordered = can_precede(self._timeline, earlier, later)
        shares_artist = bool(has_shared_artist(self._timeline.artist_indices, earlier, later)[0])
        is_possible = is_ordered and not shares_artist

        decision = self._decisions.find_decision(source.id, target.id)
        sentences = describe_link_decisions(self._decisions, source.id, target.id)
        sentences += [text.describe_reversal(first.name, second.name)] if is_reversed else []
        layer, similarity = self._find_echo(source, target, is_linked=is_linked)
        if layer:
            sentences.append(text.describe_echo(source.name, target.name, layer, similarity))
        if decision and is_possible:
            sentences.append(text.describe_decided_link(lift, score))
        elif similarity and not is_linked:
            sentences.append(text.describe_unlinked_echo(lift, shares_artist=shares_artist))
        else:
            sentences.append(
                text.describe_work_verdict(
                    source.name,
                    target.name,
                    score,
                    lift,
                    is_linked=is_linked,
                    is_ordered=is_ordered,
                    shares_artist=shares_artist,
                )
            )
        if is_ordered:
            sentences.append(text.describe_interval(rows[0]["year"], rows[1]["year"]))
        periods = map(self._baseline.get_year_range, pair_indices)
        sentences.append(text.describe_overall_similarity(closer_than, *periods))
        if is_possible:
            rank, candidate_count = rank_source_work(self._space, earlier[0], later[0])
            sentences.append(text.describe_neighbour_rank(rank, candidate_count))
        sentences += text.describe_layers(
            layers, WORK_LAYER_THRESHOLD, 1 - WORK_LAYER_THRESHOLD, "those pairs"
        )
        sentences.append(text.describe_region_matches(examples.regions))
        sentences += [text.describe_flags(row) for row in rows if row["flags"]]
        if not shares_artist:
            sentences += self._describe_artist_facts(*map(self._get_artist_ids, pair_indices))
        return Explanation(
            kind="works",
            source=source,
            target=target,
            linked=is_linked,
            decision=decision.value if decision else None,
            score=score if is_possible else None,
            sentences=(*sentences, text.RESEMBLANCE_CAVEAT),
            lift=lift if is_possible or similarity else None,
            layer=layer,
            similarity=similarity,
            threshold=WORK_LAYER_THRESHOLD,
            layers=layers,
            **examples._asdict(),
            _get_thumbnail_path=self._session.get_thumbnail_path,
        )

    def _find_echo(
        self, source: Endpoint, target: Endpoint, *, is_linked: bool
    ) -> tuple[str | None, float | None]:
        """Return a layer, and the similarity there if the work `target` echoes `source` in it.

        Without a chosen layer, an unlinked pair gets the one that `path` would follow: the
        combined layer, or else that of the highest similarity.
        """
        if is_linked and not self._layer:
            return None, None
        similarities = read_echo_similarities(
            self._graph, source.id, target.id, self._analysis.layers
        )
        layer = self._layer
        if not layer and similarities:
            layer = max(
                sorted(similarities), key=lambda name: (name == COMBINED_LAYER, similarities[name])
            )
        return layer, similarities.get(layer or "")

    def _describe_chosen_layer(self, layer: str, layers: pd.DataFrame) -> str:
        """Say how two artists compare in `layer`, or in its most unusual member in `layers`."""

        def list_base_layers(name: str) -> list[str]:
            members = self._analysis.layers[name].members
            return [base for member in members for base in list_base_layers(member)] or [name]

        row = layers[layers["layer"].isin(list_base_layers(layer))].iloc[0]
        return text.describe_artist_layer(layer, row["layer"], row["closer_than"])

    def _get_example_index(self, work: Endpoint, artist: Endpoint) -> int:
        """Return the index of `work`, and raise unless it is a scored work by `artist`."""
        indices = self._get_work_indices(work)
        if work.kind != "work" or indices[0] not in self._get_work_indices(artist):
            raise VasariError(
                f"`works` must name one work by each artist, but {work.name} is no work by "
                f"{artist.name}."
            )
        return int(indices[0])

    def _read_documented_link(self, source: Endpoint, target: Endpoint) -> pd.DataFrame:
        """Read the row of `read_documented_links` from `source` to `target`, if there is one."""
        links = read_documented_links(self._graph, [source.id, target.id])
        return links[(links["source"] == source.id) & (links["target"] == target.id)]

    def _describe_pair(self, source: Endpoint, target: Endpoint, pair: Row) -> list[str]:
        """Describe the supporting works, the direction and the shared facts of two artists."""
        names = source.name, target.name
        [threshold] = self._model.compute_support_thresholds(np.array([pair["source"]]))
        sentences = [text.describe_supporting_works(*names, pair["works"], threshold)]
        if pair["direction"] == "unclear":
            precedence = self._model.compute_precedence(np.array([pair["target"]]))
            sentences.append(text.describe_unclear_direction(*names, precedence[0, pair["source"]]))
        facts = self._model.artists.loc[[source.id, target.id], list(SHARED_FACT_COLUMNS)]
        factor = SHARED_FACT_ODDS ** sum(bool(pair[name]) for name in SHARED_FACT_COLUMNS.values())
        is_known = bool(facts.map(bool).any(axis=1).all())
        return [*sentences, text.describe_shared_facts(pair, factor, is_known=is_known)]

    def _get_work_indices(self, endpoint: Endpoint) -> IntArray:
        """Return the sorted indices of the scored works that `endpoint` stands for."""
        return np.sort(self._work_ids.get_indexer(endpoint.read_scored_works(self._graph)["id"]))

    def _get_artist_ids(self, work_index: int) -> list[str]:
        """Return the ids of the artists who created the work at `work_index`."""
        artist_indices = self._timeline.artist_indices[work_index]
        return self._space.artist_ids[artist_indices[artist_indices >= 0]].tolist()

    def _score_possible_sources(self, artist_index: int) -> pd.DataFrame:
        """Score every possible source of the artist at `artist_index`, indexed by source."""
        return self._model.score_pairs(np.array([artist_index])).set_index("source", drop=False)

    def _collect_examples(self, earlier: IntArray, later: IntArray) -> _Examples:
        """Read the pairs of works ``(earlier[i], later[i])``, and match their regions."""
        source_ids, target_ids = self._work_ids[earlier].tolist(), self._work_ids[later].tolist()
        tables = [
            read_work_summaries(self._graph, work_ids)[list(WORK_COLUMNS)].add_prefix(prefix)
            for prefix, work_ids in (("source_", source_ids), ("target_", target_ids))
        ]
        closer_than, _ = self._baseline.compare_pairs(self._space.points, earlier, later)
        outlines = {
            work_id: read_work_record(self._graph, work_id)["regions"]
            for work_id in (*source_ids, *target_ids)
        }
        matches = {
            pair: match_regions(*(pd.DataFrame(outlines[work_id]) for work_id in pair))
            for pair in zip(source_ids, target_ids, strict=True)
        }
        regions = pd.concat(matches, names=["source_id", "target_id", None])
        return _Examples(
            works=pd.concat(tables, axis=1).assign(closer_than=closer_than),
            regions=regions.droplevel(-1).reset_index(),
            outlines=outlines,
        )

    def _describe_artist_facts(
        self, source_ids: Sequence[str], target_ids: Sequence[str]
    ) -> list[str]:
        """Say whether the artists' lives overlapped, and what is documented in either direction."""
        if not source_ids or not target_ids:
            return []
        artists = self._model.artists
        links = read_documented_links(self._graph, [*source_ids, *target_ids])
        links = links[links["source"].isin(source_ids) != links["target"].isin(source_ids)]
        overlaps = [
            text.describe_life_overlap(
                self._get_life_facts(source_id), self._get_life_facts(target_id)
            )
            for source_id in source_ids
            for target_id in target_ids
        ]
        return [*overlaps, *text.describe_documented_links(links, artists["name"])]

    def _get_life_facts(self, artist_id: str) -> pd.Series:
        """Return the facts of `artist_id`, with `first_year` and `last_year` of their works."""
        indices = self._space.get_work_indices(self._space.artist_ids.get_indexer([artist_id])[0])
        years = np.floor(self._timeline.time[indices]).astype(int)
        bounds = {"first_year": years.min(), "last_year": years.max()}
        return pd.Series(self._model.artists.loc[artist_id].to_dict() | bounds)


def build_layer_table(percentiles: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Build `Explanation.layers` from one row of `percentiles`, which has a column per layer."""
    table = pd.DataFrame(
        {"layer": percentiles.columns, "closer_than": percentiles.iloc[0].to_numpy()}
    )
    table = table.sort_values("closer_than", ascending=False, kind="stable", ignore_index=True)
    return table.assign(unusual=table["closer_than"] >= threshold)
