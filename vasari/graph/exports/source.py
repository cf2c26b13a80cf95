"""The exportable view of the graph: Vasari's nodes, without internal or stale properties."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph, Row
from vasari.records.analysis import AnalysisState, Network
from vasari.registry.scores import LEARNED_PREFIX, STABILITY_PREFIX, list_score_columns

_INTERNAL_KEYS = frozenset({"given", "linked"})
_ANALYSIS_KEYS = frozenset({*list_score_columns(), "duplicate_of", "shape_class", "fitted_swatch"})
_NODE_QUERIES = frozenset({"works", "artists"})
_REFERENCE_KEYS = ("id", "work_id", "artist_id", "influencer_id", "influenced_id")
_NODE_BATCH_SIZE = 500
_SCALAR_TYPES = (str, int, float, type(None))


@dataclass(frozen=True)
class ExportSource:
    """The data that the export writers read.

    Attributes
    ----------
    state
        State of the analysis. Its results are hidden unless it is current.
    layers
        Names of the layers to export.
    ids
        Id of the work at each index of `networks`.
    networks
        Network of each of `layers`. Empty if there are no similarity edges to export.
    hidden_ids
        Works and artists to leave out, with every row that refers to them. None is in `ids`.
    """

    graph: Graph
    state: AnalysisState
    layers: Sequence[str] = ()
    ids: Sequence[str] = ()
    networks: Mapping[str, Network] = field(default_factory=dict)
    hidden_ids: frozenset[str] = frozenset()

    def stream_properties(self, query_name: str, **parameters: Any) -> Generator[Row]:
        """Yield the maps that a query in `cypher/exports` returns, after `filter_properties`."""
        rows = self.graph.stream(f"exports/{query_name}", **parameters)
        # The other keys of a node are the user's columns, which may have any name.
        keys = ("id",) if query_name in _NODE_QUERIES else _REFERENCE_KEYS
        return (self.filter_properties(row) for [row] in rows if not self._has_hidden_id(row, keys))

    def stream_per_node(
        self, query_name: str, label: str, **parameters: Any
    ) -> Iterator[tuple[Any, ...]]:
        """Yield a query's row for each node with `label` (Artwork or Artist), in order of id.

        The query receives ``$ids`` in batches. If the server sorted the nodes itself, it would hold
        everything that it collects for them in memory.
        """
        [[ids]] = self.graph.stream("exports/ids", LABEL=label)
        ids = [node_id for node_id in ids if node_id not in self.hidden_ids]
        for batch in split_into_batches(ids, _NODE_BATCH_SIZE):
            yield from self.graph.stream(
                f"exports/{query_name}", LABEL=label, ids=batch, **parameters
            )

    def filter_properties(self, properties: Row) -> Row:
        """Drop null, internal and stale `properties`, and convert non-JSON values to text."""
        return {
            key: value if isinstance(value, _SCALAR_TYPES) else _convert_value(value)
            for key, value in properties.items()
            if value is not None and not self._is_hidden(key)
        }

    def _has_hidden_id(self, row: Row, keys: Sequence[str]) -> bool:
        return any(
            isinstance(value := row.get(key), str) and value in self.hidden_ids for key in keys
        )

    def _is_hidden(self, key: str) -> bool:
        if key.startswith(STABILITY_PREFIX):
            return not (self.state.is_current and self.state.stability_run_id == self.state.run_id)
        is_analysis_key = key in _ANALYSIS_KEYS or key.startswith(LEARNED_PREFIX)
        return key in _INTERNAL_KEYS or (is_analysis_key and not self.state.is_current)


def _convert_value(value: Any) -> Any:
    """Convert a date, or another driver type that a user's query stored, to text."""
    if isinstance(value, list):
        return [item if isinstance(item, _SCALAR_TYPES) else _convert_value(item) for item in value]
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)
