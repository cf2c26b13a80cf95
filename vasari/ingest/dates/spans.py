"""Compute the span of years of one date clause, written in the symbols of `tokenizer`."""

import datetime
import math
import re
from dataclasses import dataclass
from itertools import pairwise

type Span = tuple[int, int]
"""The first and last year, inclusive."""

OPEN_RANGE_YEARS = 10
"""The number of years added on the open side of "before 1938" and "after 1595"."""

MAX_STAGE_GAP_YEARS = 100
"""Bare numbers that are further apart than this are not two stages of one work."""

MIN_YEAR = -50_000
MAX_YEAR = datetime.date.today().year + 1

_HIJRI_EPOCH, _LUNAR_YEAR_RATIO = 621.57, 0.970224
_STAGE_FRACTIONS = {
    "early": (0, 0.25),
    "mid": (0.35, 0.65),
    "late": (0.75, 1),
    "half": (0.35, 0.65),
    "turn": (-0.05, 0.05),
}
_DIVISION_COUNTS = {"half": 2, "third": 3, "#3": 3, "quarter": 4, "decade": 10}
_UNIT_YEARS = {"century": 100, "millennium": 1000}

_NTH = r"(?:#?(?:10|[1-9])|last)"
_NTH_TO_NTH = "|".join(f"#?{n} (?:-|or) #?{n + 1}" for n in (1, 2, 3))
_PART = rf"(?:(?:{_NTH_TO_NTH}|{_NTH}) (?:half|third|#3|quarter|decade)|early|mid|late|half|turn) "
_TERM = re.compile(
    rf"(?<!\S)(?P<bound>before |after )?(?P<parts>(?:{_PART}(?:- |or ){{0,2}})*)"
    r"(?P<leading>(?:century|ce|bce|ah) )?(?P<ordinal>#)?(?P<digits>\d+)(?P<plural>s)? "
    r"(?:(?:- )?(?P<unit>century|millennium) )?(?P<era>(?:bce|ce|ah) )?"
    rf"(?P<trailing>(?:{_PART})+$)?"
)


@dataclass
class _Term:
    """A year, decade, century or millennium, with its modifiers."""

    digits: str
    is_ordinal: bool
    is_plural: bool  # "1950s"
    unit: str  # "century", "millennium" or ""
    era: str  # "bce", "ce", "ah" or ""
    parts: str  # subdivisions such as "early" and "last quarter"
    bound: str  # "before", "after" or ""
    connector: str  # the "-" or "or" that joins it to the previous term

    @property
    def number(self) -> int:
        return int(self.digits)


def parse_clause_span(clause: str) -> Span | None:
    """Return the first and last year of `clause`.

    Return None if it has no valid date, or has a number that is no part of one.
    """
    terms = _parse_terms(clause)
    _propagate_units_and_eras(terms)
    if not _expand_abbreviated_years(terms):
        return None
    if "period" in clause:  # "Dynasty 22" and "Ramses II" are names
        terms = [term for term in terms if _is_date(term)]
    if not terms or not all(map(_is_date, terms)):
        return None
    _mark_hijri_years(terms)
    terms = [term for term in terms if term.era != "ah"] or terms
    spans = [_compute_term_span(term, terms) for term in terms]
    if _has_unrelated_terms(terms, spans):
        return None
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    if first < MIN_YEAR or max(span[0] for span in spans) > MAX_YEAR:
        return None
    bound = terms[0].bound if len(terms) == 1 else ""
    if bound == "before" or clause.startswith("- ") or clause.endswith("before "):
        first -= OPEN_RANGE_YEARS
    if bound == "after" or clause.endswith(("after ", " - ")):
        last += OPEN_RANGE_YEARS
    return first, min(last, MAX_YEAR)


def _parse_terms(clause: str) -> list[_Term]:
    terms: list[_Term] = []
    for match in _TERM.finditer(clause):
        leading = (match["leading"] or "").strip()
        connector = re.search(r"(-|or) (?:\? )?$", clause[: match.start()])
        terms.append(
            _Term(
                digits=match["digits"],
                is_ordinal=bool(match["ordinal"]),
                is_plural=bool(match["plural"]),
                unit=match["unit"] or (leading if leading in _UNIT_YEARS else ""),
                era=(match["era"] or "").strip() or ("" if leading in _UNIT_YEARS else leading),
                parts=match["parts"] + (match["trailing"] or ""),
                bound=(match["bound"] or "").strip(),
                connector=connector[1] if connector and terms else "",
            )
        )
    return terms


def _propagate_units_and_eras(terms: list[_Term]) -> None:
    """Copy units and eras to adjacent `terms`, as in "4th-2nd century BCE", "siglos XVI-XVII"."""
    connected = [(earlier, later) for earlier, later in pairwise(terms) if later.connector]
    for term, neighbour in [*(pair[::-1] for pair in reversed(connected)), *connected]:
        if (
            not neighbour.unit
            and neighbour.number <= 21
            and (neighbour.is_ordinal or not neighbour.era)
        ):
            neighbour.unit = term.unit
    for later, earlier in pairwise(reversed(terms)):
        earlier.era = earlier.era or later.era
    for earlier, later in pairwise(terms):
        later.era = later.era or (earlier.era if earlier.era == "ce" else "")


def _expand_abbreviated_years(terms: list[_Term]) -> bool:
    """Expand the end year of a range such as "1503-19" in place. Return False if it is invalid."""
    for earlier, later in pairwise(terms):
        digit_count = len(later.digits)
        if earlier.unit or later.unit or earlier.era != later.era or later.era == "bce":
            continue
        if later.connector and digit_count < len(earlier.digits) > 2:
            year = int(earlier.digits[:-digit_count] + later.digits)
            if year < earlier.number:
                year += 10**digit_count
                if year - earlier.number > 50:
                    return False
            later.digits = str(year)
    return True


def _is_date(term: _Term) -> bool:
    """Return whether `term` is a date. Without a unit or an era, it needs three digits."""
    if term.is_ordinal and not term.unit:
        return False
    return term.number > 0 if term.unit or term.era else term.number >= 100


def _mark_hijri_years(terms: list[_Term]) -> None:
    """Set the era of a Hijri year that is followed by its equivalent, as in "1010/1601"."""
    for earlier, later in pairwise(terms):
        is_pair = later.connector == "or" and not (earlier.era or earlier.unit)
        if is_pair and abs(_convert_hijri_year(earlier.number) - later.number) <= 1:
            earlier.era = "ah" if earlier.number % 100 or later.number % 100 else ""


def _convert_hijri_year(year: int) -> int:
    return int(_HIJRI_EPOCH + _LUNAR_YEAR_RATIO * year)


def _has_unrelated_terms(terms: list[_Term], spans: list[Span]) -> bool:
    """Return whether a range is reversed, or two distant years have no word that joins them."""
    for term, (earlier, later) in zip(terms[1:], pairwise(spans), strict=True):
        is_reversed = later[1] < earlier[0] and not term.era
        if term.connector == "-" and is_reversed:
            return True
        if not term.connector and compute_gap_years(earlier, later) > MAX_STAGE_GAP_YEARS:
            return True
    return False


def compute_gap_years(first: Span, second: Span) -> int:
    """Return the number of years between two spans, or 0 if they overlap."""
    return max(first[0] - second[1], second[0] - first[1], 0)


def _compute_term_span(term: _Term, terms: list[_Term]) -> Span:
    """Return the span of `term`, which is one of the `terms` of a clause."""
    has_decade = any(neighbour.is_plural and neighbour.number % 100 for neighbour in terms)
    first, length = _compute_period(term, is_beside_decade=has_decade)
    if length == 1 or not term.parts:
        return first, first + length - 1
    start, stop = _compute_fraction_range(term.parts, len(terms) == 1)
    return first + int(round(start * length, 6)), first + math.ceil(round(stop * length, 6)) - 1


def _compute_period(term: _Term, *, is_beside_decade: bool) -> tuple[int, int]:
    """Return the first year of `term` and its length in years, ignoring its subdivisions."""
    number = term.number
    if term.unit:
        length = _UNIT_YEARS[term.unit]
        first = -number * length if term.era == "bce" else (number - 1) * length
    elif term.is_plural:
        is_century = number % 100 == 0 and (number < 1900 or bool(term.parts))
        length = 100 if is_century and not is_beside_decade else 10
        first = 1 - number - length if term.era == "bce" else number
    else:
        length, first = 1, -number if term.era == "bce" else number
    if term.era == "ah":  # Hijri years are lunar, start in 622, and overlap two Gregorian years
        return _convert_hijri_year(first), round(_LUNAR_YEAR_RATIO * length) + 1
    return first, length


def _compute_fraction_range(parts: str, is_only_term: bool) -> tuple[float, float]:
    """Return the start and end of `parts`, such as "early to mid", as fractions of the period."""
    edges: list[float] = []
    subdivisions = re.findall(_PART, parts)
    for subdivision in subdivisions:
        *ordinals, name = subdivision.split()
        if name == "mid" and (len(subdivisions) > 1 or not is_only_term):
            edges += [0.45, 0.55]  # as the endpoint of a range, "mid" is almost a single point
        elif not ordinals:
            edges += _STAGE_FRACTIONS[name]
        for ordinal in ordinals[::2]:  # every other symbol is a connector
            count = _DIVISION_COUNTS[name]
            nth = count if ordinal == "last" else min(int(ordinal.lstrip("#")), count)
            edges += [(nth - 1) / count, nth / count]
    return min(edges), max(edges)
