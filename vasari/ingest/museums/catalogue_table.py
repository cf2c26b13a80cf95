"""Convert museum records to a catalogue table that describes a directory of images."""

import logging
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.file_listing import is_image_filename
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.format_detection import UnknownFormatError
from vasari.ingest.museums.identifiers import find_id_value
from vasari.ingest.museums.layout_selection import LayoutSelector
from vasari.ingest.museums.layouts import NGA
from vasari.ingest.museums.reader import read_source
from vasari.ingest.museums.source_file import FILE_READ_ERRORS, SourceFile, Syntax
from vasari.ingest.names.life_dates import format_life_dates
from vasari.records.links import RecordKey
from vasari.records.museums import Record

logger = logging.getLogger(__name__)


def read_museum_table(path: Path, encoding: str | None = None) -> pd.DataFrame | None:
    """Read the works in a museum's file or directory as a catalogue table.

    The catalogue reader handles the museums' plain tables itself, so a table is read here only if
    it is gzipped or requires joins.

    Parameters
    ----------
    path : Path
        A file or a directory of files.
    encoding : str, optional
        The encoding of the text files. By default it is detected.

    Returns
    -------
    DataFrame or None
        One row of strings per work, with the non-empty columns of `build_catalogue_row`. None if
        the catalogue reader should read `path` instead.

    Raises
    ------
    CatalogueError
        If `path` cannot be read, or contains no work.
    """
    if not path.is_dir() and not _needs_museum_reader(path, encoding):
        return None
    records: list[Record] = []
    try:
        for failure in read_source(
            path,
            lambda file_records: records.extend(list(file_records)),
            layout_selector=LayoutSelector(reads_work_tables=path.is_dir()),
            encoding=encoding,
        ):
            logger.warning("%s", failure)
    except UnknownFormatError:
        if path.is_dir() or SourceFile(path, encoding).syntax in (Syntax.XML, Syntax.TURTLE):
            raise
        return None
    if any(record.own for record in records) and not path.is_dir():
        return None
    people = {record.key: record for record in records if record.kind == "person" and record.name}
    works = {
        record.key if record.row is None else (record.key, record.row): record
        for record in records
        if record.kind == "work"
    }
    if not works:
        raise CatalogueError(
            f"{path} describes no works. If it describes artists, pass it to `link()`."
        )
    rows = [build_catalogue_row(work, people) for work in works.values()]
    table = pd.DataFrame(rows, dtype=str).fillna("")
    return table.loc[:, (table != "").any()]


def _needs_museum_reader(path: Path, encoding: str | None) -> bool:
    """Check whether the file at `path` may be in a format that the catalogue reader lacks."""
    try:
        file = SourceFile(path, encoding)
        if file.syntax is Syntax.TEXT_TABLE and not file.is_gzipped:
            return not NGA.find_missing_columns(set(map(normalize_header, file.split_first_line())))
    except (*FILE_READ_ERRORS, CatalogueError):
        return False  # the catalogue reader reports the error
    return file.syntax is not Syntax.BINARY_TABLE


def _join_maker_values(values: Iterable[str | None]) -> str:
    """Join one value per maker with ``|``. Return an empty string if all `values` are empty."""
    joined = "|".join((value or "").replace("|", "/") for value in values)
    return joined if joined.strip("|") else ""


def build_catalogue_row(work: Record, people: dict[RecordKey, Record]) -> dict[str, str]:
    """Convert `work` to a catalogue row.

    Parameters
    ----------
    work : Record
        The work to convert.
    people : dict of RecordKey to Record
        The full records of makers whom `work` references only by key.

    Returns
    -------
    dict of str to str
        Cells by header, including `work.extra`. A missing value is an empty string. A column that
        describes the makers has one value per maker, separated by ``|``.
    """
    all_credits = [(people.get(maker.person.key, maker.person), maker) for maker in work.makers]
    artists = [person for person, _ in all_credits if person.name]
    makers = [maker for person, maker in all_credits if person.name]
    image_urls = [image for image in work.images if "://" in image]
    filenames = [image for image in work.images if "://" not in image and is_image_filename(image)]
    row = {
        "title": work.name,
        "artist": _join_maker_values(artist.name for artist in artists),
        "artist_bio": _join_maker_values(
            format_life_dates(artist.birth, artist.death) for artist in artists
        ),
        "role": _join_maker_values(maker.role for maker in makers),
        "qualifier": _join_maker_values(maker.qualifier for maker in makers),
        "date": work.date,
        "year_from": work.dates and str(work.dates.year_from),
        "year_to": work.dates and str(work.dates.year_to),
        "style": work.style,
        "institution": work.institution,
        "artist_wikidata": _join_maker_values(
            find_id_value(artist.ids, "wikidata") for artist in artists
        ),
        "artist_ulan": _join_maker_values(find_id_value(artist.ids, "ulan") for artist in artists),
    }
    if work.row is None:  # a table row has these in `work.extra`, under the original headers
        row |= {
            "object_id": find_id_value(work.ids, "object")
            or work.uri.rstrip("/").rpartition("/")[2],
            "accession_number": find_id_value(work.ids, "accession"),
            "wikidata_id": find_id_value(work.ids, "wikidata"),
            "medium": work.medium,
            "size": work.size,
            "rights": work.rights,
        }
    if not any(normalize_header(header) in ("file", "filename") for header in work.extra):
        row["file"] = min(filenames, key=len, default=None)  # X-rays and details have longer names
    row |= {
        "image_url": next(iter(image_urls), None),
        "other_image_url": next(iter(image_urls[1:]), None),
    }
    return {header: cell or "" for header, cell in row.items()} | dict(work.extra)
