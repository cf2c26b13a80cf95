"""Detect the format of a file's rows, items or elements, and dispatch each to its reader."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import tostring

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.cells import format_cell
from vasari.ingest.catalogue.decoding import open_text
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums import crm, edm, iiif, lido, linked_art, sparql, ulan, wikidata
from vasari.ingest.museums.companion_tables import is_join_table, load_companion_data
from vasari.ingest.museums.field_extractor import RawRow
from vasari.ingest.museums.json_values import JsonObject, get_objects
from vasari.ingest.museums.layout_selection import LayoutSelector
from vasari.ingest.museums.rdf import MAX_TURTLE_BYTES, RDF_TAG, TripleStore
from vasari.ingest.museums.relation_table import (
    OPTIONAL_RELATION_COLUMNS,
    RelationColumns,
    detect_relation_columns,
    parse_relation_row,
)
from vasari.ingest.museums.row_reader import RowReader
from vasari.ingest.museums.source_file import RECORD_LIST_PATHS, SourceFile, Syntax
from vasari.progress import create_progress_bar
from vasari.records.museums import Record, RowFilter

logger = logging.getLogger(__name__)

type _RowParser = Callable[[RawRow, int | None], Iterable[Record | None]]
"""Parses a row, given its number in a table, or None for a JSON object."""

type _JsonFormat = tuple[Callable[[JsonObject], bool], Callable[[JsonObject], Iterator[Record]]]
"""A predicate that detects a JSON format, and the reader of that format."""

_JSON_FORMATS: tuple[_JsonFormat, ...] = (
    (linked_art.is_entity, linked_art.read_entity),
    (iiif.is_document, iiif.read_document),
    (wikidata.is_entity, wikidata.read_entity),
    (sparql.is_binding, sparql.read_binding),
    (edm.is_search_item, edm.read_search_item),
)
_MAX_LOGGED_ROWS = 10
_SAMPLE_LENGTH = 1 << 18


class UnknownFormatError(CatalogueError):
    """The file is well-formed, but is in none of the supported formats."""


class JoinTableError(CatalogueError):
    """The file is a join table, which can be read only together with the main table."""


def read_turtle_text(file: SourceFile) -> str:
    """Decode all of `file`. Raise `CatalogueError` if it exceeds `MAX_TURTLE_BYTES`."""
    with open_text(file.open_stream(), file.encoding) as stream:
        text = stream.read(MAX_TURTLE_BYTES + 1)
    if len(text) > MAX_TURTLE_BYTES:
        raise CatalogueError(
            "RDF is loaded into memory, and this file exceeds the limit of "
            f"{MAX_TURTLE_BYTES // 10**6} MB. Link an extract"
        )
    return text


def read_graph_records(triples: TripleStore) -> Iterator[Record]:
    """Yield the CIDOC-CRM, EDM and ULAN records in `triples`."""
    for read_graph in (crm.read_graph, edm.read_graph, ulan.read_graph):
        yield from read_graph(triples)


class FormatDispatcher:
    """Read the records of `file`, skipping the rows that `row_filter` rejects."""

    def __init__(
        self,
        file: SourceFile,
        row_filter: RowFilter | None,
        layout_selector: LayoutSelector | None = None,
    ) -> None:
        self.file, self.row_filter = file, row_filter
        self._layout_selector = layout_selector or LayoutSelector()
        self._sample_text = file.sample_text
        self._row_parsers: dict[tuple[str, ...], _RowParser | None] = {}
        self._recognized_count = self._unknown_count = self._invalid_row_count = 0
        self._failure_reason = "it contains no work or person in a supported format"

    def iter_records(self) -> Iterator[Record]:
        """Yield the records. Raise `UnknownFormatError` if nothing in the file is recognized."""
        readers = {
            Syntax.JSON: self._read_json,
            Syntax.XML: self._read_xml,
            Syntax.TURTLE: self._read_turtle,
        }
        yield from filter(None, readers.get(self.file.syntax, self._read_table)())
        if not self._recognized_count:
            raise UnknownFormatError(self._failure_reason)
        filename = self.file.path.name
        if self._unknown_count:
            logger.warning(
                "%s: %d items are neither works nor people.", filename, self._unknown_count
            )
        if self._invalid_row_count > _MAX_LOGGED_ROWS:
            logger.warning("%s: skipped %d rows in total.", filename, self._invalid_row_count)

    def _count_records(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield `records`, counting each as recognized."""
        for record in records:
            self._recognized_count += 1
            yield record

    def _read_turtle(self) -> Iterator[Record]:
        triples = TripleStore()
        triples.add_document(read_turtle_text(self.file), "turtle")
        return self._count_records(read_graph_records(triples))

    def _read_xml(self) -> Iterator[Record]:
        for element in self.file.iter_xml_elements({lido.RECORD_TAG, RDF_TAG}):
            if element.tag == lido.RECORD_TAG:
                yield from self._count_records(lido.read_element(element))
            else:  # serializing the element drops the DOCTYPE, which rdflib's parser would process
                triples = TripleStore()
                triples.add_document(tostring(element), "xml")
                yield from self._count_records(read_graph_records(triples))

    def _read_table(self) -> Iterator[Record | None]:
        rows = self.file.iter_rows()
        header = next(rows)
        self._sample_text, rows = _peek_text(rows)
        if not (parse_row := self._get_row_parser(header)):
            if self._layout_selector.source_format:
                return
            self._failure_reason = (
                f"its columns ({', '.join(header)[:200]}) are not those of a table of works "
                "(id or accession number, title, artist), of "
                "artists (artist, birth, death), of places (artist, place) or of influences "
                "(influencer, influenced). "
                "For a catalogue of your images, use `ingest(metadata=FILE)`"
            )
            return
        self._recognized_count += 1
        with create_progress_bar(self.file.path.name, None, "rows") as progress_bar:
            for row_number, row in enumerate(rows, 1):
                yield from parse_row(row, row_number)
                if not row_number % 1000:
                    progress_bar.update(1000)

    def _read_json(self) -> Iterator[Record | None]:
        with create_progress_bar(self.file.path.name, None, "items") as progress_bar:
            for item in self.file.iter_json_items():
                progress_bar.update()
                yield from self._read_json_item(item)

    def _read_json_item(self, item: Any) -> Iterator[Record | None]:
        """Read `item` as a known JSON format, a museum's row, JSON-LD, or a response envelope."""
        if not isinstance(item, dict) or not item:
            self._unknown_count += 1
            return
        for is_format, read_item in _JSON_FORMATS:
            if is_format(item):
                yield from self._count_records(read_item(item))
                return
        if parse_row := self._get_row_parser(tuple(item)):
            self._recognized_count += 1
            yield from parse_row(list(item.values()), None)
        elif _is_generic_json_ld(item):
            triples = TripleStore()
            triples.add_json_ld(item)
            yield from self._count_records(read_graph_records(triples))
        elif members := _unwrap_envelope(item):
            for member in members:
                yield from self._read_json_item(member)
        else:
            self._unknown_count += 1
            if isinstance(message := item.get("message") or item.get("error"), str):
                self._failure_reason = f"it is a server's error response: {message[:200]}"
            elif "objectIDs" in item:
                self._failure_reason = "it is a search result, which contains only object ids"

    def _get_row_parser(self, header: Sequence[str]) -> _RowParser | None:
        """Return the cached parser for `header`, or None if the header is not recognized."""
        cache_key = tuple(header)
        if cache_key not in self._row_parsers:
            self._row_parsers[cache_key] = self._create_row_parser(header)
        return self._row_parsers[cache_key]

    def _create_row_parser(self, header: Sequence[str]) -> _RowParser | None:
        columns = [normalize_header(name) for name in header]
        filename = self.file.path.name.removesuffix(".gz")

        def convert_row(row: RawRow) -> dict[str, str]:
            return dict(zip(columns, map(format_cell, row), strict=False))

        if is_join_table(columns):
            raise JoinTableError("it is only a join table. Link the objects.csv beside it")
        selector = self._layout_selector
        layout = selector.select_layout(columns, self._sample_text)
        if selector.source_format:
            if not layout:
                self._failure_reason = selector.describe_mismatch(columns)
        elif any(f"{name}label" in columns for name in columns if name in sparql.SUBJECT_VARIABLES):
            return lambda row, _: sparql.read_row(convert_row(row))
        elif relation_columns := detect_relation_columns(columns):
            used_columns = {*relation_columns[:2], *OPTIONAL_RELATION_COLUMNS}
            selector.add_unused_columns(
                filename,
                (name for name in header if name and normalize_header(name) not in used_columns),
            )
            return lambda row, row_number: self._read_relation_row(
                convert_row(row), relation_columns, filename, row_number
            )
        if not layout:
            return None
        is_table = self.file.syntax is not Syntax.JSON
        companion_data = load_companion_data(layout, self.file.path) if is_table else None
        images = islice(companion_data.images.values(), 1) if companion_data else ()
        evidence = "\n".join([self._sample_text, *(url for url, _ in images)])
        layout = selector.assign_publisher(layout, columns, evidence, filename)
        source = layout.source or filename
        reader = RowReader(layout, header, source, companion_data, self.row_filter)
        selector.add_unused_columns(source, reader.unused_columns)
        return lambda row, row_number: (reader.read_row(row, row_number),)

    def _read_relation_row(
        self, row: dict[str, str], columns: RelationColumns, source: str, row_number: int | None
    ) -> list[Record]:
        """Parse `row` of a relation table. An invalid row is logged and skipped."""
        try:
            return [parse_relation_row(row, columns, source)] if any(row.values()) else []
        except ValueError as error:
            self._invalid_row_count += 1
            if self._invalid_row_count <= _MAX_LOGGED_ROWS:
                logger.warning(
                    "%s: skipped row %s: %s.", source, row_number or self._recognized_count, error
                )
            return []


def _peek_text(rows: Iterator[Sequence[str]]) -> tuple[str, Iterator[Sequence[str]]]:
    """Return about `_SAMPLE_LENGTH` characters of the first cells of `rows`, and all of `rows`."""
    first_rows, texts, length = [], [], 0
    while length < _SAMPLE_LENGTH and (row := next(rows, None)) is not None:
        first_rows.append(row)
        texts.append("\n".join(map(str, row)))
        length += len(texts[-1]) + 1
    return "\n".join(texts), chain(first_rows, rows)


def _is_generic_json_ld(item: JsonObject) -> bool:
    """Check whether `item` is JSON-LD in a vocabulary other than Linked Art."""
    members = get_objects(item, "@graph")
    return (
        "@context" in item
        and not any(map(linked_art.is_entity, members))
        and bool(members or "@id" in item)
    )


def _unwrap_envelope(item: JsonObject) -> list[JsonObject]:
    """Return the records in `item`, if it is an API response or an object keyed by record id."""
    for path in RECORD_LIST_PATHS:
        if listed_members := get_objects(item, *path.split(".")):
            return listed_members
    members_by_id = item.get("entities", item)
    members = list(members_by_id.values()) if isinstance(members_by_id, dict) else []
    return members if all(isinstance(member, dict) and "id" in member for member in members) else []
