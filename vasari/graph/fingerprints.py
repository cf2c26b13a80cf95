"""Reader of the fingerprints of chosen works."""

from collections.abc import Sequence

from vasari.graph.connection import Graph
from vasari.records.fingerprints import BLANK_FINGERPRINT


def read_fingerprint_batch(graph: Graph, ids: Sequence[str]) -> list[bytes]:
    """Read the fingerprints of the works `ids`, in that order."""
    fingerprints_by_id = dict(graph.stream("analysis/read_fingerprint_batch", ids=list(ids)))
    return [fingerprints_by_id[work_id] or BLANK_FINGERPRINT for work_id in ids]
