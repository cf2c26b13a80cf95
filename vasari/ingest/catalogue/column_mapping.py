"""Map a catalogue's column headers to Vasari's standard fields."""

import difflib
import re
from collections.abc import Iterable, Mapping

import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.file_listing import is_image_filename
from vasari.ingest.catalogue.headers import (
    IDENTIFIER_HEADERS,
    get_header_key,
    get_header_term,
    normalize_header,
)
from vasari.ingest.catalogue.image_references import is_secondary_header
from vasari.ingest.names.normalization import split_normalized_words

_HEADER_LISTS = {
    "file": "file filename filepath imagefile imagefilename imagepath imagename image img path "
    "picture photo newfilename datei dateiname bilddatei bild fil filnamn bestand bestandsnaam "
    "afbeelding fichier nomdufichier nomdefichier nomefile immagine archivo fichero imagen",
    "artist": "artist artistname artistdisplayname artists artistsname artisttitle artisttitles "
    "creator creators creatorname creatorsname dccreator maker makers makername painter "
    "attribution author artistdisplay artistfullname paintername paintedby madeby createdby "
    "kunstler kuenstler kunstlerin maler konstnar kunstenaar "
    "vervaardiger artiste auteur peintre artista autore autor",
    "artist_bio": "artistbio artistdisplaybio artistdates artistlife artistslife lifedates life "
    "lifespan borndied bio lebensdaten levnadsar",
    "birth": "birth born birthyear yearofbirth artistbirth artistbirthyear artistbegindate "
    "birthdate geburtsjahr",
    "death": "death died deathyear yearofdeath artistdeath artistdeathyear artistenddate "
    "deathdate todesjahr sterbejahr",
    "role": "role artistrole artistsrole creatorrole creatorsrole makerrole rolle",
    "qualifier": "qualifier artistqualifier artistsqualifier attributionqualifier artistprefix",
    "artist_suffix": "artistsuffix",
    "title": "title objecttitle artworktitle worktitle paintingtitle dctitle titel titre titolo "
    "titulo paintingname artworkname artwork painting work name label",
    "date": "objectdate displaydate datedisplay datetext creationdate date dated dating "
    "datecreated dateofcreation datemade productiondate dcdate yearasstring datierung "
    "entstehungszeit datering datation datazione datum fecha data created painted made when",
    "year": "year yearcreated creationyear yearmade completionyear completitionyear jahr "
    "entstehungsjahr ar artal jaar annee anno ano",
    "year_from": "yearfrom objectbegindate beginyear yearbegin startyear yearstart datestart "
    "datebegin datefrom creationdateearliest earliestdate dateearliest earliestyear "
    "daterangestartyear begindate startdate earliest begin",
    "year_to": "yearto objectenddate endyear yearend dateend dateto creationdatelatest latestdate "
    "datelatest latestyear daterangeendyear enddate latest end",
    "style": "style styletitle movement artmovement stil stijl stile estilo",
    "collection": "repository museum institution collection sammlung samling collectie "
    "collezione coleccion",
    "crop": "crop",
    "exclude": "exclude excluded",
}
FIELD_HEADERS = {field: headers.split() for field, headers in _HEADER_LISTS.items()}
"""The normalized headers recognized for each field, in order of precedence."""

DATE_FIELDS = frozenset({"date", "year", "year_from", "year_to"})
MAKER_FIELDS = frozenset(
    {"artist", "artist_bio", "birth", "death", "role", "qualifier", "artist_suffix"}
)
"""The fields that have one "|"-separated value for each maker."""

DESCRIPTIVE_FIELDS = frozenset({"artist", "title", "date", "year", "year_from"})
"""The fields that describe a work, as opposed to locating, cropping or excluding its image."""

_NUMBERED_TERMS = frozenset(term for field in MAKER_FIELDS for term in FIELD_HEADERS[field])
_STOP_WORDS = re.compile(
    r"of|the|s|work|artwork|painting|object|piece|approx\w*|circa|english"
    r"|d|de|dell?|de[rs]|di|du|la?|van|obra|oeuvre|opera|werks?"
)
_CREATION_WORDS = re.compile(
    r"painted|made|creat(?:ed|ion)|(?:execut|complet)(?:ed|ion)|produc(?:ed|tion)"
    r"|creacion|creazione|ejecucion|esecuzione|realisation|entstehung"
)


class MissingColumnError(CatalogueError):
    """A column mapping names `header`, which the catalogue does not have."""

    def __init__(self, message: str, header: str) -> None:
        super().__init__(message)
        self.header = header


def parse_column_mapping(assignments: Iterable[str]) -> dict[str, str]:
    """Parse `assignments` such as "artist=Urheber" into a mapping from field to header."""
    columns = {}
    for assignment in assignments:
        field, separator, header = assignment.partition("=")
        if not separator:
            raise CatalogueError(
                f"`columns` must have the form FIELD=HEADER (artist=Urheber), got '{assignment}'."
            )
        columns[field.strip()] = header.strip()
    return columns


def list_expected_headers(columns: Mapping[str, str]) -> list[str]:
    """List every recognized header, including those in the explicit mapping `columns`."""
    standard_headers = (header for headers in FIELD_HEADERS.values() for header in headers)
    return [*columns.values(), *IDENTIFIER_HEADERS, *standard_headers]


def map_columns(table: pd.DataFrame, columns: Mapping[str, str]) -> dict[str, str]:
    """Find the header of each field that `table` contains.

    Parameters
    ----------
    table
        A table of text cells.
    columns
        Explicit mapping from field to header, which takes precedence over detection. A field
        mapped to "" is not read.

    Returns
    -------
    dict
        Mapping from field to header.

    Raises
    ------
    CatalogueError
        If `columns` names an unknown field, or a header that `table` lacks.
    """
    mapping = {
        resolve_field(field): header and _resolve_header(table, header)
        for field, header in columns.items()
    }
    unmapped: dict[str, str] = {}  # normalized header -> header
    for header in table.columns:
        is_nested = table[header].head(20).str.startswith("[{").any()
        if header not in mapping.values() and not is_nested:
            unmapped.setdefault(get_header_key(header), header)
    if "artistbio" in unmapped and "constituentid" in unmapped:
        # In this layout, the begin and end dates are the artist's life dates.
        unmapped.pop("begindate", None)
        unmapped.pop("enddate", None)
    for header in list(unmapped.values()):
        for key in _list_header_variants(header):
            unmapped.setdefault(key, header)
    for header in list(unmapped.values()):
        # "Artist 1" is the first of several makers, but "Date 1" need not be a date of making.
        if (term := get_header_term(header)) in _NUMBERED_TERMS:
            unmapped.setdefault(term, header)
    if "file" not in mapping and (file_header := _find_file_column(table, unmapped)):
        mapping["file"] = file_header
    for field, keys in FIELD_HEADERS.items():
        candidates = [
            unmapped[key]
            for key in keys
            if key in unmapped and unmapped[key] not in mapping.values()
        ]
        if candidates and field not in mapping and field != "file":
            non_empty = (header for header in candidates if (table[header] != "").any())
            mapping[field] = next(non_empty, candidates[0])
    return {field: header for field, header in mapping.items() if header}


def _list_header_variants(header: str) -> list[str]:
    """List the normalized forms of a free-text `header`, or none if it is already recognized.

    >>> _list_header_variants("Name of the artist"), _list_header_variants("Year painted")
    (['nameartist', 'artistname'], ['year', 'year'])
    """
    if any(normalize_header(header) in keys for keys in FIELD_HEADERS.values()):
        return []
    words = [word for word in split_normalized_words(header) if not _STOP_WORDS.fullmatch(word)]
    words = [word for word in words if not _CREATION_WORDS.fullmatch(word)] or words
    return ["".join(words), "".join(reversed(words))]


def _find_file_column(table: pd.DataFrame, unmapped: Mapping[str, str]) -> str | None:
    """Find a column of mostly image filenames, falling back to a recognized file header."""
    recognized = [unmapped[key] for key in FIELD_HEADERS["file"] if key in unmapped]
    headers = sorted([*recognized, *unmapped.values()], key=is_secondary_header)
    if recognized or IDENTIFIER_HEADERS.intersection(map(get_header_key, table.columns)):
        # That column may name the full image, so thumbnails are matched only after it.
        headers = [
            header for header in headers if header in recognized or not is_secondary_header(header)
        ]
    samples = {header: [cell for cell in table[header].head(200) if cell] for header in headers}
    for header, cells in samples.items():
        if sum(is_image_filename(cell) and "://" not in cell for cell in cells) > len(cells) / 2:
            return header
    fallback = recognized[0] if recognized else None
    return next((header for header in recognized if samples[header]), fallback)


def resolve_field(name: str) -> str:
    """Return the standard field that `name` is a header of, or raise `CatalogueError`."""
    for field, keys in FIELD_HEADERS.items():
        if normalize_header(name) in keys:
            return field
    raise CatalogueError(
        f"`columns` is invalid: there is no field '{name}'. "
        f"The fields are: {', '.join(FIELD_HEADERS)}."
    )


def _resolve_header(table: pd.DataFrame, name: str) -> str:
    """Return the header of `table` that equals `name`, exactly or after normalization."""
    headers = list(table.columns)
    for header in [name] if name in headers else headers:
        if normalize_header(header) == normalize_header(name):
            return header
    closest = difflib.get_close_matches(name, headers, n=40, cutoff=0)
    raise MissingColumnError(
        f"The catalogue has no column '{name}'. It has: {', '.join(closest)}.", name
    )
