"""Application of the rows of a decisions table to a `DecisionLedger`."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pandas as pd

from vasari.errors import CatalogueError, NotFound, VasariError
from vasari.graph.connection import Graph
from vasari.ingest.catalogue.cells import clean_text, format_cell
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.review_decisions import UNDO_VERDICT
from vasari.pipeline.decisions.dates import parse_decided_date
from vasari.pipeline.decisions.ledger import DecisionLedger, format_time, has_same_value
from vasari.pipeline.decisions.proposals import DecisionBuilder
from vasari.records.decision_rows import DECISION_COLUMNS, build_decision_row, describe_question
from vasari.records.decisions import (
    DECISION_KINDS,
    PAIR_KINDS,
    Decision,
    DecisionKind,
    DecisionSubject,
    format_value,
)
from vasari.text import format_count, format_list

_REQUIRED_COLUMNS = ("kind", "a", "value")
_MAX_LISTED_ERRORS = 10
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_MIN_SERIAL_YEAR = 1906  # The day number of an earlier date can be a year.
_ID_PATTERN = re.compile(r"d[0-9a-f]{10}")
_MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

type _Cells = Mapping[str, str]


def import_rows(graph: Graph, ledger: DecisionLedger, rows: pd.DataFrame, origin: str) -> None:
    """Add to `ledger` the changes that `rows` ask for. A decision without a row is left as it is.

    Raises
    ------
    CatalogueError
        If a column is missing or any row is invalid. The message names `origin`, the table.
    """
    columns = {normalize_header(name): name for name in DECISION_COLUMNS}
    headers = {
        header: columns[key] for header in rows if (key := normalize_header(str(header))) in columns
    }
    if missing := [name for name in _REQUIRED_COLUMNS if name not in headers.values()]:
        raise CatalogueError(
            f"{origin} is not a table of decisions: it has no column {format_list(missing)}. "
            "`decisions(out='decisions.csv')` writes one. A review table is read by `link(FILE)`."
        )
    table = [
        {name: _convert_cell(row[header]) for header, name in headers.items()}
        for row in rows.to_dict("records")
    ]
    importer = _RowImporter(graph, ledger, Counter(cells.get("id", "") for cells in table))
    errors = []
    # An attribution can add the artist whom a link names, so those rows come first.
    numbered_rows = sorted(enumerate(table, 1), key=lambda row: row[1]["kind"].lower() != "artist")
    for number, cells in numbered_rows:
        try:
            importer.import_row(number, cells)
        except VasariError as error:
            errors.append((number, f"Row {number}: {error}"))
    if errors:
        lines = [text for _, text in sorted(errors)[:_MAX_LISTED_ERRORS]]
        summary = (
            f"{origin} has {format_count(len(errors), 'invalid row')}, so nothing was changed."
        )
        raise CatalogueError("\n".join([summary, *lines]))


class _RowImporter:
    """Imports rows one by one. `id_counts` tells which ids a copied row repeats."""

    def __init__(self, graph: Graph, ledger: DecisionLedger, id_counts: Counter[str]) -> None:
        self._ledger, self._id_counts = ledger, id_counts
        self._builder = DecisionBuilder(graph, ledger)
        self._stored = {decision.id: decision for decision in ledger.list_all()}
        self._changed_rows: dict[Hashable, tuple[int, Decision | None]] = {}

    def import_row(self, number: int, cells: _Cells) -> None:
        """Add, revise, amend or undo the decision that the row `number` describes."""
        if not any(cells.values()):
            return
        stored = self._stored.get(cells.get("id", ""))
        is_undo = cells["value"].lower() == UNDO_VERDICT
        is_obsolete = is_undo or cells.get("status") == "superseded"
        if stored is None and cells.get("id") and is_obsolete:
            return  # An earlier reading undid it, or it is another workspace's history.
        if stored and _has_same_question(cells, stored):
            question = stored
        else:
            question = self._resolve_question(cells)
            stored = stored if stored and stored.key == question.key else None
        if is_undo:
            self._undo_decision(number, question, stored)
        elif stored and _has_unchanged_value(cells["value"], stored):
            self._amend_decision(stored, cells, can_clear=True)
        else:
            self._decide_question(number, question, stored, cells)

    def _undo_decision(self, number: int, question: Decision, stored: Decision | None) -> None:
        latest = next(reversed(self._ledger.list_history(question.key)), None)
        if decision := self._ledger.get_decision(stored.id) if stored else latest:
            self._check_consistency(number, question, None)
            self._ledger.undo_decision(decision)

    def _decide_question(
        self, number: int, question: Decision, stored: Decision | None, cells: _Cells
    ) -> None:
        if not cells["value"]:
            raise VasariError(f"the value is empty. To withdraw a decision, write {UNDO_VERDICT}.")
        subjects = [question.subjects.get(index) for index in range(len(question.target_ids))]
        present = [subject for subject in subjects if subject and not subject.is_removed]
        if len(present) < len(subjects):
            raise VasariError(
                f"{describe_question(question)} is removed, so its decision can only be undone."
            )
        decision = self._builder.build_decision(
            question.kind, present, cells["value"], question.record_key
        )
        if stored and has_same_value(stored, decision):
            self._amend_decision(stored, cells, can_clear=True)
            return
        self._check_consistency(number, question, decision)
        if equivalent := self._ledger.find_equivalent(decision):
            grounds = {name: cells.get(name, "") for name in ("reason", "source")}
            self._amend_decision(equivalent, {} if stored else grounds, can_clear=False)
            return
        texts = {name: cells.get(name) or None for name in ("reason", "source", "author")}
        decision = replace(decision, reason=texts["reason"], source=texts["source"])
        row_id = cells.get("id", "")
        # The author and the time of an edited or a copied row are those of the original decision.
        original = self._stored.get(row_id)
        author = None if original and texts["author"] == original.author else texts["author"]
        if stored:
            self._ledger.revise_decision(stored, replace(decision, author=author))
        else:
            keeps_id = _ID_PATTERN.fullmatch(row_id) and not self._ledger.get_decision(row_id)
            time = None if original else _parse_time(cells.get("time", ""))
            new_id = row_id if keeps_id and not original else ""
            self._ledger.add_decision(replace(decision, id=new_id, author=author, time=time))

    def _amend_decision(self, stored: Decision, cells: _Cells, *, can_clear: bool) -> None:
        """Apply the edited reason, source and author. `can_clear` lets an empty cell erase one."""
        if not (decision := self._ledger.get_decision(stored.id)):
            return

        def select_text(name: str, text: str | None, *, is_optional: bool) -> str | None:
            cell = cells.get(name)
            if cell is None or cell.split() == clean_text(text or "").split():
                return text
            return cell or (None if is_optional else text)

        # A row that has been read before still names the author of the decision that it revised.
        authors = [version.author for version in self._ledger.list_history(stored.key)]
        if cells.get("author") in authors:
            cells = {**cells, "author": ""}
        if decision.number == stored.number:  # Otherwise a copy of this row has revised it.
            self._ledger.amend_decision(
                replace(
                    decision,
                    reason=select_text("reason", decision.reason, is_optional=can_clear),
                    source=select_text("source", decision.source, is_optional=can_clear),
                    author=select_text("author", decision.author, is_optional=False),
                )
            )

    def _check_consistency(self, number: int, question: Decision, answer: Decision | None) -> None:
        """Raise if another row has changed the answer to `question`. None stands for an undo."""
        first_number, first_answer = self._changed_rows.setdefault(question.key, (number, answer))
        if answer and first_answer and not has_same_value(answer, first_answer):
            raise VasariError(f"it contradicts row {first_number}.")

    def _resolve_question(self, cells: _Cells) -> Decision:
        """Resolve the kind and the subjects of a row, as a decision without a value."""
        kind = next((name for name in DECISION_KINDS if name == cells["kind"].lower()), None)
        if kind is None:
            raise VasariError(
                f"the kind must be one of {', '.join(DECISION_KINDS)}, got {cells['kind'][:60]!r}."
            )
        sides = "ab" if kind in PAIR_KINDS else "a"
        subjects = dict(enumerate(self._resolve_subject(cells, side, kind) for side in sides))
        record_key = (cells.get("record_source", ""), cells.get("b", ""))
        if kind == "record" and not all(record_key):
            raise VasariError("a record needs its URI in b, and its source in record_source.")
        return Decision(kind, "", subjects, record_key=record_key if kind == "record" else None)

    def _resolve_subject(self, cells: _Cells, side: str, kind: DecisionKind) -> DecisionSubject:
        """Resolve the name in the column `side`. Its id decides between namesakes.

        The id also stands in for a name that has changed since the table was written, unless the
        row is a copy of another, whose name is then more probably mistyped.
        """
        name, node_id = cells.get(side, ""), cells.get(f"{side}_id", "")
        subject = self._builder.get_subject(node_id) if node_id else None
        if subject and name in ("", clean_text(subject.label)):
            return subject
        if not name:
            raise VasariError(f"the column {side} must name a work or an artist.")
        try:
            return self._builder.find_subject(name, kind)
        except NotFound:
            if subject and cells.get("id") and self._id_counts[cells["id"]] == 1:
                return subject
            raise


def _convert_cell(value: object) -> str:
    return "" if value is pd.NA or value is pd.NaT else format_cell(value)


def _has_same_question(cells: _Cells, decision: Decision) -> bool:
    """Return whether a row has the kind and the subjects of `decision`, as they are listed now."""
    row = build_decision_row(decision, "")
    names = ("kind", "a", "b", "a_id", "b_id", "record_source")
    return all(cells.get(name, "") in ("", clean_text(row[name] or "")) for name in names)


def _has_unchanged_value(text: str, decision: Decision) -> bool:
    """Return whether `text` is the value of `decision`, perhaps as a spreadsheet reformats it."""
    if text in (clean_text(decision.value), clean_text(format_value(decision))):
        return True
    return decision.kind == "date" and _is_reformatted_date(text, decision.value)


def _is_reformatted_date(text: str, original: str) -> bool:
    """Return whether a spreadsheet may have made `text` of `original`, by reading it as a day.

    >>> texts = "5/3/1912", "03.05.12", "1912-03-05"
    >>> [_is_reformatted_date(text, "1912-05-03") for text in texts]
    [True, True, False]
    >>> [_is_reformatted_date(text, "1910-12") for text in ("Dec-10", "1910-12-01", "1910-13")]
    [True, True, False]
    >>> [_is_reformatted_date(text, "1951-05-03") for text in ("18751", "5 March 1951")]
    [True, False]
    """
    if match := re.fullmatch(r"(\d{4})[-/](0?[1-9]|1[0-2])(?:[-/](\d\d?))?", original):
        year, month, day = int(match[1]), int(match[2]), int(match[3] or 1)
    elif date := parse_decided_date(original).get("day"):
        year, month, day = date.year, date.month, date.day
    else:
        return False
    words = re.findall(r"[a-z]+|\?", text.lower())
    if any(word[:3] != _MONTH_NAMES[month - 1] for word in words):
        return False
    tokens = re.findall(r"[a-z]+|\d+", text.lower())
    parts = [int(token) if token.isdecimal() else month for token in tokens]
    orders = [[year, month, day]]
    with suppress(ValueError):
        if year >= _MIN_SERIAL_YEAR:
            orders.append([(datetime(year, month, day) - _SPREADSHEET_EPOCH).days])
    for written_year in (year, year % 100):
        orders += [[month, day, written_year], [day, month, written_year]]
        if match and not match[3]:
            orders.append([month, written_year])
    return parts in orders


def _parse_time(text: str) -> str | None:
    with suppress(ValueError):
        return format_time(datetime.fromisoformat(text))
    return None
