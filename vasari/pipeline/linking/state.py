"""In-memory snapshot of the graph data that linking reads and updates."""

from collections.abc import Iterable
from dataclasses import replace

from vasari.analytics.record_linkage.collection_index import CollectionIndex
from vasari.analytics.record_linkage.credit_resolution import CreditResolver
from vasari.analytics.record_linkage.resolution import filter_valid_decisions, resolve_links
from vasari.graph.connection import Graph, Row
from vasari.graph.decisions import build_subject, read_decisions
from vasari.graph.holdings import read_holding_credits, update_holding_edges, write_holdings
from vasari.graph.links import (
    read_artist_properties,
    read_records,
    read_table_paths,
    read_work_nodes,
    write_linkage_result,
)
from vasari.ingest.catalogue.cells import clean_text
from vasari.ingest.names.comparator import ArtistNameComparator
from vasari.pipeline.decisions.ledger import DecisionLedger
from vasari.pipeline.linking.node_facts import compute_property_changes
from vasari.pipeline.linking.subjects import build_subjects
from vasari.records.artist_facts import ARTIST_FACTS
from vasari.records.decisions import Decision
from vasari.records.links import CandidatePair, Conflict, LinkageResult, RecordKey, ReviewAnswer


class LinkState:
    """The works, artists, records and review decisions in `graph`, read once.

    Modify `records` and call `apply_answer`, then call `save_changes`, which also stores the other
    changes in `ledger`.

    Attributes
    ----------
    nodes : dict of str to dict
        All properties of each work and artist, by id.
    index : CollectionIndex
        The works and artists with only the user's values.
    records : dict of RecordKey to Record
        The candidate records of all sources.
    decisions : dict of CandidatePair to bool
        The user's review decisions.
    ledger : DecisionLedger
        The same with their reasons and history.
    table_paths : dict of str to Path
        The file of each user table, by source name.
    new_holdings : iterable of dict
        The rows for `write_holdings` that `save_changes` consumes.
    """

    def __init__(self, graph: Graph, ledger: DecisionLedger | None = None) -> None:
        self.graph = graph
        works, artists = read_work_nodes(graph), read_artist_properties(graph)
        self.nodes: dict[str, Row] = {
            node["id"]: node for node in (*(work.properties for work in works), *artists)
        }
        self.index = CollectionIndex(build_subjects(works, artists), ArtistNameComparator())
        self._stored_records = read_records(graph)
        self.ledger = ledger or DecisionLedger(read_decisions(graph))
        self.decisions = {pair: decision.is_yes for pair, decision in self._list_decisions()}
        self.records = dict(self._stored_records)
        self.table_paths = read_table_paths(graph)
        self.new_holdings: Iterable[Row] = ()
        self._stored_decisions = dict(self.decisions)
        self._removed_source: str | None = None

    def remove_source(self, source: str) -> None:
        """Drop the records of `source`. `save_changes` deletes them and its holdings."""
        self.records = {key: record for key, record in self.records.items() if key[0] != source}
        self._removed_source = source

    def compute_stored_conflicts(self) -> list[Conflict]:
        """Return the conflicts as they were when the graph was read."""
        return resolve_links(self.index, self._stored_records, self._stored_decisions).conflicts

    @property
    def answers(self) -> dict[CandidatePair, ReviewAnswer]:
        """The `decisions` with their reasons."""
        return {
            pair: ReviewAnswer(decision.is_yes, decision.reason)
            for pair, decision in self._list_decisions()
            if pair in self.decisions
        }

    def has_pair(self, pair: CandidatePair) -> bool:
        """Return whether the subject and the record of `pair` exist, and are of one kind."""
        subject, record = self.index.subjects.get(pair[0]), self.records.get(pair[1])
        return bool(subject and record and subject.kind == record.kind)

    def apply_answer(self, pair: CandidatePair, answer: ReviewAnswer) -> None:
        """Decide `pair`, give its decision a new reason, or withdraw every decision on it."""
        decision = self._build_decision(pair, "yes" if answer.is_match else "no")
        if answer.is_match is None:
            self.decisions.pop(pair, None)
            for previous in self.ledger.list_history(decision.key):
                self.ledger.undo_decision(previous)
            return
        self.decisions[pair] = answer.is_match
        if equivalent := self.ledger.find_equivalent(decision):
            if answer.reason and answer.reason != clean_text(equivalent.reason or ""):
                self.ledger.amend_decision(replace(equivalent, reason=answer.reason))
        else:
            self.ledger.add_decision(replace(decision, reason=answer.reason))

    def move_decision(self, pair: CandidatePair, record_key: RecordKey) -> None:
        """Transfer the decision on `pair` to the new `record_key` of its record, if undecided."""
        if (new_pair := (pair[0], record_key)) not in self.decisions:
            self.decisions[new_pair] = self.decisions.pop(pair)
            for decision in self.ledger.list_history(("record", pair[:1], pair[1])):
                self.ledger.undo_decision(decision)
                self.ledger.add_decision(replace(decision, record_key=record_key))

    def compute_result(self) -> LinkageResult:
        """Match the current `records` under the current `decisions`, without writing."""
        return resolve_links(self.index, self.records, self.decisions)

    def save_changes(self) -> tuple[LinkageResult, bool]:
        """Match and write the result. Return it, and whether any of `ARTIST_FACTS` changed."""
        self.decisions = filter_valid_decisions(self.decisions, self.index, self.records)
        result = self.compute_result()
        property_changes = {
            node_id: changes
            for node_id, node in self.nodes.items()
            if (changes := compute_property_changes(node, result.added_facts.get(node_id, {})))
        }
        sources = {source for source, _ in self.records}
        # This comes first: an artist cannot be pruned while a holding is credited to them.
        self._save_holdings(result)
        write_linkage_result(
            self.graph,
            result,
            stored_records=self._stored_records,
            records=self.records,
            decisions=self.decisions,
            decision_statements=self.ledger.build_statements(),
            property_changes=property_changes,
            table_paths={name: path for name, path in self.table_paths.items() if name in sources},
        )
        return result, any(changes.keys() & ARTIST_FACTS for changes in property_changes.values())

    def _list_decisions(self) -> list[tuple[CandidatePair, Decision]]:
        return [
            ((decision.subjects[0].id, decision.record_key), decision)
            for decision in self.ledger.list_latest()
            if decision.record_key and decision.subjects
        ]

    def _build_decision(self, pair: CandidatePair, value: str) -> Decision:
        subject_id, record_key = pair
        is_artist = self.index.subjects[subject_id].kind == "person"
        subject = build_subject(self.nodes[subject_id], is_artist=is_artist)
        return Decision("record", value, {0: subject}, record_key=record_key)

    def _save_holdings(self, result: LinkageResult) -> None:
        """Write `new_holdings`, and credit every stored holding to the artists of `result`."""
        write_holdings(self.graph, self.new_holdings)
        makers = read_holding_credits(self.graph)
        resolver = CreditResolver(self.index, self.records, result.links)
        artists_by_credit = {text: resolver.resolve_credit(maker) for text, maker in makers.items()}
        update_holding_edges(self.graph, makers, artists_by_credit, self._removed_source)
