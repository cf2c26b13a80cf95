"""Build an `Entry` from the cells of one catalogue row."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from vasari.ingest.catalogue.cells import is_missing
from vasari.ingest.catalogue.date_resolution import resolve_date
from vasari.ingest.catalogue.type_inference import parse_boolean
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.life_dates import format_life_dates
from vasari.ingest.names.qualifiers import is_qualifier
from vasari.records.catalogue import Box, Credit, Entry, Value
from vasari.text import collapse_whitespace


def build_entry(
    fields: Mapping[str, str | None], *, row: int | None = None, extra: Mapping[str, Value] = {}
) -> Entry:
    """Parse the cells of one row into an entry.

    Parameters
    ----------
    fields
        Cell text by field, with the keys of `column_mapping.FIELD_HEADERS`. All are optional.
    row
        The 1-based row number.
    extra
        The typed values of the other columns, by header.

    Examples
    --------
    >>> entry = build_entry({"artist": "After Titian", "date": "1550s"})
    >>> entry.year, entry.credits[0].autograph
    (1554, False)
    """
    cells = {field: text for field, text in fields.items() if text and not is_missing(text)}
    makers = _parse_credit_cells(cells)
    date, year, year_from, year_to = (
        cells.get(field, "") for field in ("date", "year", "year_from", "year_to")
    )
    resolved_date = resolve_date(date, year, year_from, year_to, makers)
    problems = list(resolved_date.problems)
    crop = _parse_crop(cells["crop"]) if "crop" in cells else None
    if "crop" in cells and crop is None:
        problems.append(
            f"cannot read the crop '{cells['crop'][:60]}': give left, top, right and bottom "
            "as fractions, such as 0.1 0.1 0.9 0.9"
        )
    return Entry(
        row=row,
        file=cells.get("file"),
        title=collapse_whitespace(cells.get("title")),
        date=collapse_whitespace(cells.get("date") or (None if year.isdigit() else year)),
        dates=resolved_date.dates,
        year=resolved_date.year,
        credits=makers,
        style=collapse_whitespace(cells.get("style")),
        collection=collapse_whitespace(cells.get("collection")),
        crop=crop,
        # Any text but an explicit "no" excludes the work, so the cell may hold a reason.
        exclude="exclude" in cells and parse_boolean(cells["exclude"]) is not False,
        extra=dict(extra),
        problems=tuple(problems),
    )


def _parse_credit_cells(cells: Mapping[str, str]) -> tuple[Credit, ...]:
    """Parse the artist cell together with the life date, role and qualifier cells."""
    life = cells.get("artist_bio")
    if not life and ("birth" in cells or "death" in cells):
        life = "|".join(
            format_life_dates(_extract_year(birth), _extract_year(death))
            for birth, death in _zip_maker_cells(cells, "birth", "death")
        )
    qualifier = cells.get("qualifier")
    if "artist_suffix" in cells:
        qualifier = "|".join(
            f"{prefix} {suffix}".strip() if is_qualifier(suffix) else prefix
            for prefix, suffix in _zip_maker_cells(cells, "qualifier", "artist_suffix")
        )
    return parse_credits(
        cells.get("artist"), life=life, role=cells.get("role"), qualifier=qualifier
    )


def _zip_maker_cells(
    cells: Mapping[str, str], first_field: str, second_field: str
) -> list[tuple[str, str]]:
    """Split two "|"-separated cells into one pair of values per maker."""
    pairs = zip_longest(
        cells.get(first_field, "").split("|"), cells.get(second_field, "").split("|"), fillvalue=""
    )
    return [(first.strip(" ,()"), second.strip(" ,()")) for first, second in pairs]


def _extract_year(text: str) -> int | None:
    match = re.search(r"\b(?:[12]\d{3}|[1-9]\d\d)\b", text)
    return int(match[0]) if match else None


def _parse_crop(text: str) -> Box | None:
    """Parse four fractions or percentages with decimal points or commas. Return None if invalid."""
    if "." not in text and len(re.findall(r"\d+(?:,\d+)?", text)) == 4:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    numbers = [float(number) for number in re.findall(r"-?(?:\d*\.)?\d+", text)]
    if len(numbers) != 4:
        return None
    left, top, right, bottom = (number / 100 if "%" in text else number for number in numbers)
    return (left, top, right, bottom) if 0 <= left < right <= 1 and 0 <= top < bottom <= 1 else None
