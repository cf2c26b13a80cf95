"""Storage of the options that a later ingest repeats. The keys are part of the workspace format."""

import json

from vasari.graph.connection import Graph
from vasari.graph.schema import build_workspace_statement
from vasari.records.works import IngestOptions


def read_ingest_options(graph: Graph) -> IngestOptions:
    """Read the options of earlier ingests, or the defaults if none are stored."""
    text = graph.read("works/read_ingest_options")[0]["options"]
    if text is None:
        return IngestOptions()
    options = json.loads(text)
    return IngestOptions(
        ensemble=options["ensemble"],
        catalogues=options["catalogues"],
        columns=options["columns"],
        artists=options["artists"],
        encodings={key: tuple(pair) for key, pair in options.get("encodings", {}).items()},
    )


def write_ingest_options(graph: Graph, options: IngestOptions) -> None:
    """Store `options` as JSON in the property `choices` of the `Workspace` node."""
    text = json.dumps(
        {
            "ensemble": options.ensemble,
            "catalogues": options.catalogues,
            "columns": options.columns,
            "artists": options.artists,
            "encodings": options.encodings,
        }
    )
    graph.run_transaction(build_workspace_statement({"choices": text}))
