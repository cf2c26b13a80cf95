"""Load the tables that MoMA, Tate and the National Gallery of Art (NGA) publish beside works."""

from collections.abc import Collection, Iterator
from pathlib import Path

from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums import layouts
from vasari.ingest.museums.field_extractor import FieldExtractor
from vasari.ingest.museums.identifiers import strip_float_suffix
from vasari.ingest.museums.row_reader import CompanionData, RowReader
from vasari.ingest.museums.source_file import SourceFile

_ARTIST_TABLES = {
    "moma": ("artists", layouts.MOMA_ARTISTS),
    "tate": ("artist_data", layouts.TATE_ARTISTS),
    "nga": ("constituents", layouts.NGA_ARTISTS),
}
_NGA_JOIN_TABLE_COLUMNS = (
    {"objectid", "constituentid", "roletype"},
    {"depictstmsobjectid", "iiifurl"},
    {"altnameid", "constituentid"},
)


def is_join_table(columns: Collection[str]) -> bool:
    """Check whether the normalized `columns` are those of a table that only joins other tables."""
    return any(required.issubset(columns) for required in _NGA_JOIN_TABLE_COLUMNS)


def load_companion_data(layout: layouts.RowLayout, path: Path) -> CompanionData:
    """Load the companion tables of the table at `path`, whose rows have `layout`.

    They are looked up under their published names in the same directory, and are all optional.
    """
    companion_data, directory = CompanionData(), path.parent
    if layout.source == "nga":
        _load_nga_other_names(companion_data, directory)
    if layout.kind == "work" and layout.source in _ARTIST_TABLES:
        _load_people(companion_data, directory, *_ARTIST_TABLES[layout.source])
    if layout is layouts.NGA:
        _load_nga_makers(companion_data, directory)
        _load_nga_images(companion_data, directory)
    return companion_data


def _find_table(directory: Path, stem: str) -> SourceFile | None:
    """Find the CSV file named `stem` in `directory`. It may be gzipped, or named in title case."""
    names = (f"{stem}.csv", f"{stem}.csv.gz", f"{stem.title()}.csv", f"{stem.title()}.csv.gz")
    paths = (directory / name for name in names)
    return next((SourceFile(path) for path in paths if path.is_file()), None)


def _iter_table_fields(directory: Path, stem: str, columns: str) -> Iterator[dict[str, str]]:
    """Yield the space-separated `columns` of each row of the table `stem`, if it exists."""
    if file := _find_table(directory, stem):
        rows = file.iter_rows()
        extractor = FieldExtractor({name: name for name in columns.split()}, next(rows))
        yield from map(extractor.extract_fields, rows)


def _load_people(
    companion_data: CompanionData, directory: Path, stem: str, layout: layouts.RowLayout
) -> None:
    """Add the people in the table `stem` to `companion_data`, if the table has `layout`."""
    if not (file := _find_table(directory, stem)):
        return
    rows = file.iter_rows()
    header = next(rows)
    if not layout.find_missing_columns(set(map(normalize_header, header))):
        reader = RowReader(layout, header, layout.source, companion_data)
        for person in filter(None, map(reader.read_row, rows)):
            companion_data.people[person.uri.rpartition("/")[2]] = person


def _load_nga_other_names(companion_data: CompanionData, directory: Path) -> None:
    for row in _iter_table_fields(directory, "constituents_altnames", "constituentid displayname"):
        person_id = strip_float_suffix(row.get("constituentid", ""))
        companion_data.other_names.setdefault(person_id, []).append(row.get("displayname", ""))


def _load_nga_makers(companion_data: CompanionData, directory: Path) -> None:
    """Add each work's artists in display order. Most rows of the table are owners and donors."""
    columns = "objectid constituentid displayorder roletype role prefix"
    artist_rows = [
        row
        for row in _iter_table_fields(directory, "objects_constituents", columns)
        if row.get("roletype") == "artist"
    ]
    for row in sorted(artist_rows, key=lambda row: row.get("displayorder", "").zfill(4)):
        object_id = strip_float_suffix(row.get("objectid", ""))
        person_id = strip_float_suffix(row.get("constituentid", ""))
        credit = person_id, row.get("role", ""), row.get("prefix", "")
        companion_data.makers.setdefault(object_id, []).append(credit)


def _load_nga_images(companion_data: CompanionData, directory: Path) -> None:
    """Add the URL and the open-access flag of each work's primary image."""
    columns = "depictstmsobjectid viewtype iiifurl openaccess"
    for row in _iter_table_fields(directory, "published_images", columns):
        if row.get("viewtype") == "primary" and "iiifurl" in row:
            object_id = strip_float_suffix(row.get("depictstmsobjectid", ""))
            image_url = f"{row['iiifurl']}/full/!800,800/0/default.jpg"
            companion_data.images.setdefault(object_id, (image_url, row.get("openaccess") == "1"))
