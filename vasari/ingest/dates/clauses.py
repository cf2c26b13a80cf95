"""Split a tokenized date into clauses, and select those that date the making of the work.

A date is accepted only if every word and number that could change its meaning is understood.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from vasari.ingest.dates.spans import (
    MAX_STAGE_GAP_YEARS,
    Span,
    compute_gap_years,
    parse_clause_span,
)
from vasari.ingest.dates.tokenizer import DATE_MARKER, UNKNOWN_WORD

_KINDS = ("unrelated", "reference", "event", "period")
_SUBDIVISION = re.compile(r"(?:#?\d|last) (?:half|third|#3|quarter|decade)")
# An unknown word beside a bare number may be a calendar, a unit, or "before" in another language.
# Beyond a known date word, such as "circa" or "century", it names a part or a place.
_UNEXPLAINED_NUMBER = re.compile(
    r"\? (?:- |or )*\d+s? (?!century|millennium|bce|ce|ah)|\ds? (?:- |or )*\?"
)
_POSSIBLE_YEAR = re.compile(r"\d{3}|\d (?:century|millennium|bce|ce|ah)|century #?\d")


@dataclass
class _Clause:
    """The symbols between two punctuation marks. `is_note` is true inside brackets."""

    is_note: bool
    symbols: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(f"{symbol} " for symbol in self.symbols)

    @property
    def kind(self) -> str:
        """The first of `_KINDS` that the clause has, or "creation"."""
        return next((kind for kind in _KINDS if kind in self.symbols), "creation")

    @property
    def has_number(self) -> bool:
        """Whether it has a number, other than those in "2nd half", "Dynasty 18" or "Showa 20"."""
        if self.kind == "period":
            return self.parse_span() is not None
        if UNKNOWN_WORD in self.symbols and not _POSSIBLE_YEAR.search(self.text):
            return False
        return bool(re.search(r"\d", _SUBDIVISION.sub("", self.text)))

    def parse_span(self) -> Span | None:
        """Return the clause's years, or None if they are invalid or not understood."""
        text = self.text
        is_dangling = re.search(r"\ds? (?:- )?or $", text)
        if is_dangling or (_UNEXPLAINED_NUMBER.search(text) and self.kind != "period"):
            return None
        return parse_clause_span(text.replace(f"{DATE_MARKER} ", ""))


def select_creation_span(symbols: list[str]) -> Span | None:
    """Combine the creation dates in `symbols`, falling back to a period and then to an event."""
    clauses = _attach_labels(_split_clauses(symbols))
    spans: dict[str, list[Span]] = {"creation": [], "period": [], "event": []}
    centuries, bare_spans = [], []
    for clause in clauses:
        if clause.kind not in spans:
            continue
        span = clause.parse_span()
        is_remark = clause.is_note and (span is None or UNKNOWN_WORD in clause.symbols)
        if is_remark and any(spans.values()):
            continue
        if span is None:
            if clause.kind == "creation":
                return None
            continue
        spans[clause.kind].append(span)
        if "century" in clause.symbols:
            centuries.append(span)
        if re.fullmatch(r"\d+ ", clause.text):
            bare_spans.append(span)
    if any(compute_gap_years(*pair) > MAX_STAGE_GAP_YEARS for pair in pairwise(bare_spans)):
        return None
    # In "17th century (1650)", the century is redundant because the year refines it.
    creations = [
        span
        for span in spans["creation"]
        if span not in centuries
        or not any(_is_proper_superset(span, inner_span) for inner_span in spans["creation"])
    ]
    if not creations:
        return next(iter(spans["period"][-1:] + spans["event"]), None)
    first, last = min(span[0] for span in creations), max(span[1] for span in creations)
    for start, end in spans["period"]:  # "Edo period (1603-1867), 19th century" ends in 1867
        if start <= last and first <= end:
            first, last = max(first, start), min(last, end)
    return first, last


def _split_clauses(symbols: list[str]) -> list[_Clause]:
    """Split `symbols` at punctuation, and before each event that follows a date."""
    text = "".join(f"{symbol} " for symbol in symbols)
    text = text.replace("~ or event ", "~ ")  # "completed and exhibited"
    text = re.sub(r"(?<=\d )(?=(?:[?~] |or )*(?:event|reference|unrelated) [^,()]*\d)", ", ", text)
    clauses, bracket_depth = [_Clause(is_note=False)], 0
    for symbol in text.split():
        if symbol == "," and bracket_depth and UNKNOWN_WORD in clauses[-1].symbols:
            continue  # the year in "(Smith, 1987)" is part of the remark
        if symbol in "(),":
            bracket_depth = max(bracket_depth + (symbol == "(") - (symbol == ")"), 0)
            clauses.append(_Clause(is_note=bracket_depth > 0))
        else:
            clauses[-1].symbols.append(symbol)
    return [clause for clause in clauses if clause.symbols]


def _attach_labels(clauses: list[_Clause]) -> list[_Clause]:
    """Merge each clause that has no number into the dated clause that it describes.

    That is the preceding one for a note ("1920 (cast)"), for a continuation ("1650, or later") and
    at the end of the text, and otherwise the following one ("Edo period (1603-1867)").
    """
    dated_clauses: list[_Clause] = []
    label: list[str] = []
    for clause in clauses:
        if clause.has_number:
            is_note = clause.is_note and "period" not in label
            dated_clauses.append(_Clause(is_note, label + clause.symbols))
            label = []
        elif dated_clauses and not label and (clause.is_note or clause.symbols[0] == "or"):
            dated_clauses[-1].symbols += _get_label_symbols(clause)
        else:
            label += _get_label_symbols(clause)
    if dated_clauses:
        dated_clauses[-1].symbols += label
    return dated_clauses


def _get_label_symbols(clause: _Clause) -> list[str]:
    """Return the symbols of `clause`, which has no number, that apply to a neighbouring date."""
    if clause.kind == "creation":
        return [] if UNKNOWN_WORD in clause.symbols else clause.symbols
    if clause.kind == "reference":  # "1650 (frame)" dates the work unless another clause does
        return ["event"] if clause.is_note else []
    return [clause.kind]


def _is_proper_superset(outer: Span, inner: Span) -> bool:
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]
