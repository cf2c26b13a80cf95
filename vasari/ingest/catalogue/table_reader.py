"""Read a table in any supported format into a DataFrame of text."""

import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.cells import format_cell, normalize_integer
from vasari.ingest.catalogue.decoding import open_text
from vasari.ingest.catalogue.delimited import detect_delimiter, parse_delimited_rows
from vasari.ingest.catalogue.headers import (
    get_header_key,
    normalize_header,
)
from vasari.ingest.catalogue.json_table import build_json_grid, parse_json_records
from vasari.ingest.catalogue.number_formats import SERIAL_YEARS_ATTRIBUTE, restore_integers
from vasari.ingest.catalogue.structured import Grid, read_parquet_grid, read_workbook

logger = logging.getLogger(__name__)

MAX_TABLE_BYTES = 1_000_000_000

_MAX_HEADER_SEARCH_ROWS = 30
_PARQUET_SIGNATURE = b"PAR1"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # ZIP and OLE2
_MARKDOWN_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_TOTAL_LABEL = re.compile(
    r"(?:grand )?(?:totals?|sum|summe|gesamt|summa|totaal|totale):?", re.IGNORECASE
)
_UNIT_LABEL = re.compile(
    r"[(\[][^\d]{1,12}[)\]]|[cm]?m|in|px|k?g|%|-+|years?|y{4}\S*", re.IGNORECASE
)
_NON_ASCII_WORD = re.compile(r"[a-zA-Z]{0,20}[^\x00-\x7f]\w{0,20}")
_MAX_SAMPLE_WORDS = 5

type Rows = list[list[str]]


def read_table(
    path: Path,
    expected_headers: Collection[str] = (),
    encoding: str | None = None,
    *,
    as_typed: bool = False,
) -> pd.DataFrame:
    """Read CSV, TSV, a workbook, JSON, JSON Lines or Parquet, detecting the format by content.

    Empty rows, title rows above the header, a row of units below it and a final row of totals are
    dropped.

    Parameters
    ----------
    path
        The file to read.
    expected_headers
        Headers that the table may have, used to select the header row and the sheet.
    encoding
        The encoding of a text file. By default it is detected.
    as_typed
        Whether to leave `restore_integers` and `restore_years` to the caller. The result's `attrs`
        then has the `SERIAL_YEARS_ATTRIBUTE` of a workbook.

    Returns
    -------
    DataFrame
        Trimmed text, with "" for missing values. Headers are as written, except that repeated and
        empty ones are numbered.

    Raises
    ------
    CatalogueError
        If the file is unreadable, empty, malformed or larger than `MAX_TABLE_BYTES`.
    """
    expected_keys = {normalize_header(header) for header in expected_headers}
    try:
        rows, serial_years = _read_rows(path, expected_keys, encoding)
    except OSError as error:
        raise CatalogueError(f"Cannot read {path}: {error.strerror or error}.") from error
    except CatalogueError as error:
        raise CatalogueError(f"Cannot read {path}: {str(error).removesuffix('.')}.") from error
    table = build_table(rows)
    if as_typed:
        table.attrs[SERIAL_YEARS_ATTRIBUTE] = serial_years
    else:
        restore_integers(table)
    return table


def build_table(grid: Rows) -> pd.DataFrame:
    """Build a table from a header and rows, dropping the columns that have no text at all."""
    header, *rows = grid
    table = pd.DataFrame(rows, columns=_deduplicate_headers(header), dtype=str)
    empty_indices = [
        index for index, name in enumerate(header) if not name and not table.iloc[:, index].any()
    ]
    return table.drop(columns=table.columns[empty_indices])


def _read_rows(
    path: Path, expected_keys: set[str], encoding: str | None
) -> tuple[Rows, dict[str, str]]:
    """Read the header and the data rows, all of equal length, and a workbook's serial years."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise CatalogueError("it is larger than 1 GB. Keep only the rows and columns you need.")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == _PARQUET_SIGNATURE:
        return _require_rows(format_rows(read_parquet_grid(path))), {}
    if signature in _WORKBOOK_SIGNATURES:
        sheets, serial_years = read_workbook(path)
        rows = _select_sheet(path, sheets, expected_keys)
        return _trim_to_table(rows, expected_keys), serial_years
    text = _read_text(path, encoding)
    prefix = "".join(text[:200].split())[:2]
    if prefix in ("[{", "[]", '{"', "{}") or (prefix and path.suffix.lower().startswith(".json")):
        grid = build_json_grid(parse_json_records(text), expected_keys)
        return _require_rows(format_rows(grid)), {}
    rows = _require_rows(format_rows(parse_delimited_rows(text, detect_delimiter(text))))
    header = rows[_find_header_index(rows, expected_keys)]
    if len(header) == 1 and _count_expected_headers(header, expected_keys):
        # In a one-column table, commas belong to the cells: reparse with an unused delimiter.
        rows = format_rows(parse_delimited_rows(text, "\x1f"))
    return _trim_to_table(rows, expected_keys), {}


def _read_text(path: Path, encoding: str | None) -> str:
    """Decode `path`, raising `CatalogueError` if it is not a text table."""
    with open_text(path.open("rb"), encoding) as stream:
        text = stream.read().lstrip("\ufeff").rstrip("\x1a\x00")
    if text.startswith("version https://git-lfs"):
        raise CatalogueError("it is a Git LFS pointer, not the table. Run `git lfs pull`.")
    if text.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table")):
        raise CatalogueError("it is a web page or XML, not a table. Export it as CSV or xlsx.")
    if text[:2000].count("\x00") > 10 or text.startswith("%PDF"):
        raise CatalogueError("it is not CSV, TSV, a spreadsheet, JSON or Parquet.")
    if not stream.encoding.startswith("utf") and not text.isascii():
        words = dict.fromkeys(match[0] for match in islice(_NON_ASCII_WORD.finditer(text), 100))
        logger.info(
            "Read %s as %s (%s). If these letters are wrong, name the right `encoding`.",
            path.name,
            stream.encoding,
            ", ".join(islice(words, _MAX_SAMPLE_WORDS)),
        )
    return _MARKDOWN_FENCE.sub("", text) if "```" in text[:100] else text


def format_rows(grid: Iterable[Sequence[object]]) -> Rows:
    """Convert every cell of `grid` to text, and drop empty rows."""
    format_cached = lru_cache(maxsize=65_536)(format_cell)
    rows = (
        [format_cached(value) if type(value) is str else format_cell(value) for value in row]
        for row in grid
    )
    return [row for row in rows if any(row)]


def _require_rows(rows: Rows) -> Rows:
    if not rows:
        raise CatalogueError("it is empty.")
    return rows


def _select_sheet(path: Path, grids: Mapping[str, Grid], expected_keys: set[str]) -> Rows:
    """Return the non-empty sheet that has the most expected headers in one row."""
    sheets = {name: rows for name, grid in grids.items() if (rows := format_rows(grid))}
    if not sheets:
        return []

    def score_sheet(name: str) -> tuple[int, bool]:
        rows = sheets[name]
        header_count = max(
            _count_expected_headers(row, expected_keys) for row in rows[:_MAX_HEADER_SEARCH_ROWS]
        )
        return header_count, len(rows[-1]) > 1

    best_name = max(sheets, key=score_sheet)
    if skipped_names := [name for name in sheets if name != best_name]:
        logger.info(
            "Read the sheet '%s' of %s. Skipped: %s.",
            best_name,
            path.name,
            ", ".join(skipped_names),
        )
    return sheets[best_name]


def _count_expected_headers(row: list[str], expected_keys: set[str]) -> int:
    row_keys = (get_header_key(cell) for cell in row if len(cell) < 100)
    return len(expected_keys.intersection(row_keys))


def _trim_to_table(rows: Rows, expected_keys: set[str]) -> Rows:
    """Drop title, unit and total rows, and pad the data rows to the length of the header."""
    header_index = _find_header_index(_require_rows(rows), expected_keys)
    header = rows[header_index]
    # Concatenated files repeat the header.
    body = [row for row in rows[header_index + 1 :] if row != header]
    if len(body) > 1 and len(header) > 1:
        body = body[_is_unit_row(body[0]) : len(body) - _is_total_row(body[-1])]
    for row_number, row in enumerate(body, 1):
        if any(row[len(header) :]):
            raise CatalogueError(
                f"row {row_number} ({row[0][:60]}) has more cells than the header's {len(header)}. "
                "Put quotation marks around any cell that contains the separator."
            )
        row[len(header) :] = [""] * (len(header) - len(row))
    return [header, *body]


def _is_unit_row(row: list[str]) -> bool:
    return all(_UNIT_LABEL.fullmatch(cell) for cell in row if cell)


def _is_total_row(row: list[str]) -> bool:
    label, *sums = filter(None, row)
    return bool(_TOTAL_LABEL.fullmatch(label)) and not any(
        re.search(r"[^-\d., ]", normalize_integer(cell)) for cell in sums
    )


def _find_header_index(rows: Rows, expected_keys: set[str]) -> int:
    """Find the row with the most expected headers.

    Without a clear match, fall back to the first row that has over half as many non-empty cells
    as the fullest row.
    """
    candidates = rows[:_MAX_HEADER_SEARCH_ROWS]
    cell_counts = [sum(map(bool, row)) for row in candidates]
    header_counts = [_count_expected_headers(row, expected_keys) for row in candidates]
    best_index = header_counts.index(max(header_counts))
    if (
        header_counts[best_index] > 1
        or max(cell_counts) == 1
        or (max(header_counts) == 1 == len(rows[0]) and best_index == 0)
    ):
        return best_index
    return next(index for index, count in enumerate(cell_counts) if count > max(cell_counts) / 2)


def _deduplicate_headers(header: list[str]) -> list[str]:
    """Make the names in `header` unique, adding the column number to empty and repeated ones."""
    names: dict[str, None] = {}
    for column_number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {column_number}"
        while name in names:
            name = f"{name} ({column_number})"
        names[name] = None
    return list(names)
