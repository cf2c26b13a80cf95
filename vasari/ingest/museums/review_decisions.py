"""Read the user's decisions from an edited review table."""

from pathlib import Path

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.cells import clean_text
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.catalogue.type_inference import parse_boolean
from vasari.ingest.log_suppression import suppress_log_messages
from vasari.ingest.museums.source_file import FILE_READ_ERRORS, SourceFile, Syntax
from vasari.records.links import REVIEW_METHOD, CandidatePair, ReviewAnswer

_REQUIRED_COLUMNS = ("decision", "id", "source", "uri")
_DECISION_SYNONYMS = {"same": True, "accept": True, "ok": True, "different": False, "reject": False}

UNDO_VERDICT = "undo"
"""The cell that withdraws an earlier decision."""


def parse_verdict(text: str) -> bool | None:
    """Parse yes, no or a synonym. Return None for any other `text`."""
    return _DECISION_SYNONYMS.get(text.lower(), parse_boolean(text))


def read_decisions(
    path: Path, encoding: str | None = None
) -> dict[CandidatePair, ReviewAnswer] | None:
    """Read the decisions in the review table at `path`.

    Returns
    -------
    dict or None
        The answer for each decided pair, with the text of its ``reason`` cell. The result is None
        if `path` is not a readable review table.

    Raises
    ------
    CatalogueError
        If a decision is not recognized, or two rows decide one pair differently.
    """
    try:
        if not path.is_file():
            return None
        file = SourceFile(path, encoding)
        if file.syntax not in (Syntax.TEXT_TABLE, Syntax.BINARY_TABLE):
            return None
        rows = file.iter_rows()
        with suppress_log_messages():  # any other table is read again as a source, and logs then
            header = [normalize_header(name) for name in next(rows)]
    except (*FILE_READ_ERRORS, CatalogueError):
        return None  # reading the file as a source reports the error
    if not set(_REQUIRED_COLUMNS) <= set(header):
        return None
    decisions: dict[CandidatePair, ReviewAnswer] = {}
    for row_number, row in enumerate(rows, 1):
        decision, subject_id, source, uri = (
            clean_text(row[header.index(column)]) for column in _REQUIRED_COLUMNS
        )
        if not (decision := decision.lower()).strip("?"):
            continue
        is_match = parse_verdict(decision)
        if is_match is None and decision != UNDO_VERDICT:
            raise CatalogueError(
                f"Row {row_number} of {path} has the invalid decision {decision!r}. "
                f"Write yes, no or {UNDO_VERDICT}, or leave it empty."
            )
        reason = clean_text(row[header.index("reason")]) if "reason" in header else ""
        answer = ReviewAnswer(is_match, None if reason in ("", REVIEW_METHOD) else reason)
        if decisions.setdefault((subject_id, (source, uri)), answer).is_match != is_match:
            raise CatalogueError(f"Row {row_number} of {path} contradicts an earlier row.")
    return decisions
