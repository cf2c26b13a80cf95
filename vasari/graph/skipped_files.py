"""Storage of the list of files that an ingest could not use."""

from collections.abc import Iterable
from dataclasses import dataclass

from vasari.graph.connection import Graph
from vasari.graph.statements import load_statement


@dataclass(frozen=True)
class SkippedFile:
    """A file that could not be ingested.

    Attributes
    ----------
    path
        Absolute path, which identifies the file.
    file
        Path relative to the ingested directory, with forward slashes.
    reason
        Error message for the user.
    """

    path: str
    file: str
    reason: str


def read_skipped_files(graph: Graph) -> list[SkippedFile]:
    """Read the skipped files, sorted by path."""
    return [
        SkippedFile(path=row["path"], file=row["file"], reason=row["reason"])
        for row in graph.read("works/read_skipped")
    ]


def update_skipped_files(
    graph: Graph, resolved_paths: Iterable[str], skipped_files: Iterable[SkippedFile]
) -> None:
    """Delete the entries for `resolved_paths`, then store `skipped_files`, in one transaction."""
    rows = [
        {"path": skipped.path, "file": skipped.file, "reason": skipped.reason}
        for skipped in skipped_files
    ]
    graph.run_transaction(
        load_statement("works/clear_skipped", paths=list(resolved_paths)),
        load_statement("works/write_skipped", files=rows),
    )
