"""Convert table rows and flat JSON objects to records, according to a `RowLayout`."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from vasari.ingest.catalogue.cells import format_cell
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.builders import build_maker, build_person, build_work
from vasari.ingest.museums.field_extractor import FieldExtractor, Fields, RawRow
from vasari.ingest.museums.identifiers import parse_identifier, strip_float_suffix
from vasari.ingest.museums.json_values import get_objects
from vasari.ingest.museums.layouts import RowLayout
from vasari.ingest.museums.subject_terms import extract_subject_terms
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.normalization import build_name_key, parse_name, split_normalized_words
from vasari.ingest.names.qualifiers import is_qualifier
from vasari.records.artist_facts import split_places
from vasari.records.museums import Maker, Record, RowFilter

_PERSON_ID_SCHEMES = ("wikidata", "ulan", "viaf", "wikiart")
_WORK_ID_SCHEMES = ("object", "accession", "wikidata")
_NAME_FIELDS = ("name", "credit", "surname_first", "other_name")
_DATE_FIELDS = ("date", "begin", "end")
_FALSE_VALUES = ("false", "0", "0.0")
_TRUE_VALUES = ("true", "1", "1.0")
_MAX_CACHED_MAKERS = 100_000
_USER_JSON_KEYS = ("file", "filename", "crop", "exclude")
"""Catalogue keys that a user may add to a museum's JSON. No other key goes to `Record.extra`."""


@dataclass
class CompanionData:
    """Data from a museum's other tables, keyed by the museum's person or object id.

    Attributes
    ----------
    people : dict
        Each person's record.
    other_names : dict
        Each person's alternative names.
    makers : dict
        Each work's credits as ``(person_id, role, qualifier)``.
    images : dict
        Each work's primary image as ``(url, is_open_access)``.
    """

    people: dict[str, Record] = field(default_factory=dict)
    other_names: dict[str, list[str]] = field(default_factory=dict)
    makers: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)
    images: dict[str, tuple[str, bool]] = field(default_factory=dict)


def _select_fields(field_columns: Mapping[str, str], *field_names: str) -> dict[str, str]:
    """Restrict `field_columns` to `field_names`."""
    return {name: field_columns[name] for name in field_names if name in field_columns}


def _parse_ids(fields: Fields, schemes: Sequence[str]) -> list[str]:
    """Return the identifiers in those `fields` that are named after one of `schemes`."""
    return [
        identifier
        for scheme in schemes
        for identifier in parse_identifier(scheme, fields.get(scheme))
    ]


def _build_url(template: str, fields: Fields) -> str | None:
    """Return the "url" of `fields`, or else `template` filled with them if it needs no other."""
    try:
        return fields.get("url") or (template.format_map(fields) if template else None)
    except KeyError:
        return None


class RowReader:
    """Convert rows that share a header to records.

    Parameters
    ----------
    layout : RowLayout
        The schema of the rows.
    header : sequence of str
        The column names, or the keys of a JSON object.
    source : str
        The source name of the records.
    companion_data : CompanionData, optional
        Data to join from the museum's other tables.
    row_filter : RowFilter, optional
        If given, a work's row is parsed only if its id or its maker is known, or if it has no
        maker and a known title. Any other row costs only a few look-ups.

    Attributes
    ----------
    unused_columns : list of str
        The names in `header` that `layout` does not read.
    """

    def __init__(
        self,
        layout: RowLayout,
        header: Sequence[str],
        source: str,
        companion_data: CompanionData | None = None,
        row_filter: RowFilter | None = None,
    ) -> None:
        self.layout, self.source, self.row_filter = layout, source, row_filter
        self.companion_data = companion_data or CompanionData()
        work_fields, person_fields = layout.work_fields, layout.person_fields
        self._work_extractor = FieldExtractor(work_fields, header)
        self._person_extractor = FieldExtractor(person_fields, header)
        self._work_key_extractor = FieldExtractor(
            _select_fields(work_fields, "title", *_WORK_ID_SCHEMES), header
        )
        self._maker_key_extractor = FieldExtractor(
            _select_fields(person_fields, "number", *_NAME_FIELDS, *_PERSON_ID_SCHEMES), header
        )
        self._maker_list_indices = FieldExtractor(
            {"list": layout.maker_list[0]} if layout.maker_list else {}, header
        ).column_indices
        self._subject_indices = sorted(
            FieldExtractor({"subjects": layout.subject_columns}, header).column_indices
        )
        mapped_indices = FieldExtractor(
            _select_fields(work_fields, "title", *_DATE_FIELDS), header
        ).column_indices
        mapped_indices |= self._person_extractor.column_indices | self._maker_list_indices
        self._extra_columns = [
            (index, name)
            for index, name in enumerate(header)
            if index not in mapped_indices and name
        ]
        self._known_maker_cache: dict[tuple[str, ...], bool] = {}
        used_indices = {*mapped_indices, *self._subject_indices}
        used_indices |= self._work_extractor.column_indices
        self.unused_columns = [
            name for index, name in enumerate(header) if index not in used_indices and name
        ]

    def read_row(self, row: RawRow, row_number: int | None = None) -> Record | None:
        """Return the record in `row`, or None if it has none or is filtered out.

        `row_number` is given for a table row, whose unmapped columns go to `Record.extra`.
        """
        if self.layout.kind == "person":
            fields = self._person_extractor.extract_fields(row)
            if fields.get("is_artist", "").lower() in _FALSE_VALUES or not fields.get("name"):
                return None
            return self._parse_person(fields, fields["name"])
        if self.row_filter and not self._is_relevant(row, self.row_filter):
            return None
        record = self._parse_work(row)
        if self.row_filter or not record:
            return record
        extra = {
            name: cell
            for index, name in self._extra_columns
            if (row_number or normalize_header(name) in _USER_JSON_KEYS)
            and (cell := format_cell(row[index]))
        }
        return replace(record, row=row_number, extra=extra)

    def _is_relevant(self, row: RawRow, row_filter: RowFilter) -> bool:
        """Check whether `row` may match a stored work, or may credit a stored artist."""
        key_fields = self._work_key_extractor.extract_fields(row)
        for scheme in _WORK_ID_SCHEMES:
            for identifier in parse_identifier(scheme, key_fields.get(scheme)):
                if row_filter.is_known_id(self.source, identifier):
                    return True
        maker_keys = self._extract_maker_keys(row, strip_float_suffix(key_fields.get("object", "")))
        maker_cells = tuple(cell for fields in maker_keys for cell in fields.values())
        if (has_known_maker := self._known_maker_cache.get(maker_cells)) is None:
            has_known_maker = any(self._is_known_maker(fields, row_filter) for fields in maker_keys)
            if len(self._known_maker_cache) >= _MAX_CACHED_MAKERS:
                self._known_maker_cache.clear()
            self._known_maker_cache[maker_cells] = has_known_maker
        return has_known_maker or (
            not maker_cells and row_filter.is_known_title(key_fields.get("title", ""))
        )

    def _extract_maker_keys(self, row: RawRow, object_id: str) -> list[Fields]:
        """Return the makers' names and ids from `row`, its maker list and the companion tables."""
        joined_credits = self.companion_data.makers.get(object_id, ())
        listed_makers = self._extract_listed_makers(row) if self._maker_list_indices else []
        return [
            self._maker_key_extractor.extract_fields(row),
            *listed_makers,
            *({"number": person_id} for person_id, _, _ in joined_credits),
        ]

    def _extract_listed_makers(self, row: RawRow) -> list[Fields]:
        """Return the fields of each object in the `RowLayout.maker_list` column of `row`."""
        return [
            _get_maker_extractor(self.layout, tuple(item)).extract_fields(list(item.values()))
            for index in self._maker_list_indices
            for item in get_objects(_parse_list_literal(row[index]))
        ]

    def _is_known_maker(self, fields: Fields, row_filter: RowFilter) -> bool:
        """Check whether a name or an identifier in `fields` may be a stored artist's."""
        names = [fields[field_name] for field_name in _NAME_FIELDS if field_name in fields]
        identifiers = [
            identifier
            for scheme in _PERSON_ID_SCHEMES
            if scheme in fields
            for value in fields[scheme].split("|")
            for identifier in parse_identifier(scheme, value)
        ]
        for person in self._get_companion_people(fields):
            names += person.names
            identifiers += person.ids
        return any(map(row_filter.has_known_artist, names)) or any(
            row_filter.is_known_id(self.source, identifier) for identifier in identifiers
        )

    def _get_companion_people(self, fields: Fields) -> list[Record]:
        """Look up the person ids in `fields`. Return an empty list unless all of them exist."""
        person_ids = [
            strip_float_suffix(person_id.strip())
            for person_id in fields.get("number", "").split(",")
        ]
        people = self.companion_data.people
        if all(person_id in people for person_id in person_ids):
            return [people[person_id] for person_id in person_ids]
        return []

    def _parse_person(self, fields: Fields, name: str, life: str | None = None) -> Record:
        """Build the person called `name` from `fields`. `life` overrides their biography."""
        person_id = strip_float_suffix(fields.get("number", "").strip())
        person = build_person(
            self.source,
            [name, *self.companion_data.other_names.get(person_id, ())],
            uri=self.layout.person_uri_template.format(person_id) if person_id else None,
            url=_build_url(
                self.layout.person_url_template,
                {name: value for name, value in {**fields, "number": person_id}.items() if value},
            ),
            ids=_parse_ids(fields, _PERSON_ID_SCHEMES),
            life=life or fields.get("life"),
            birth=fields.get("birth"),
            death=fields.get("death"),
            nationality=fields.get("nationality"),
            places=split_places(fields.get("places", "")),
        )
        return person if self.layout.source else replace(person, own=True)

    def _parse_maker_fields(self, fields: Fields) -> Iterator[Maker]:
        """Yield the makers that `fields` gives by person id, by credit line or by name."""
        qualifier, suffix = fields.get("prefix", ""), fields.get("suffix", "").strip(" ,()")
        if is_qualifier(suffix):
            qualifier = f"{qualifier} {suffix}"
        if people := self._get_companion_people(fields):
            yield from (build_maker(person, fields.get("role"), qualifier) for person in people)
        elif "credit" in fields:
            yield from self._parse_credit_line(fields, qualifier)
        elif name := fields.get("name") or _reorder_wikiart_name(
            fields.get("surname_first"), fields.get("wikiart")
        ):
            if suffix and parse_name(f"{name} {suffix}").generation:
                name = f"{name} {suffix}"
            yield build_maker(self._parse_person(fields, name), fields.get("role"), qualifier)

    def _parse_credit_line(self, fields: Fields, qualifier: str) -> Iterator[Maker]:
        """Yield the makers in the free-text "credit" field, each prefixed with `qualifier`."""
        parsed_credits = parse_credits(
            fields["credit"], life=fields.get("life"), role=fields.get("role")
        )
        person_ids = fields.get("number", "").split(",")
        other_name = fields.get("other_name")
        for index, credit in enumerate(parsed_credits):
            person_id = person_ids[index] if len(person_ids) == len(parsed_credits) else ""
            person = self._parse_person({"number": person_id}, credit.name, credit.life)
            if other_name and len(parsed_credits) == 1 and other_name != person.name:
                person = replace(person, other_names=(other_name,))
            yield build_maker(person, credit.role, f"{qualifier} {credit.qualifier or ''}")

    def _split_maker_fields(self, fields: Fields) -> list[Fields]:
        """Split `fields` at `RowLayout.maker_separator` into one mapping per maker.

        A field that does not have one value per name is dropped. The exception is "prefix", which
        then qualifies every maker.
        """
        if not self.layout.maker_separator or "name" not in fields:
            return [fields]
        split_fields = {
            name: re.split(self.layout.maker_separator, cell) for name, cell in fields.items()
        }
        maker_count = len(split_fields["name"])
        aligned_fields = {
            name: values for name, values in split_fields.items() if len(values) == maker_count
        }
        has_shared_prefix = "prefix" in fields and "prefix" not in aligned_fields
        shared_fields = {"prefix": fields["prefix"]} if has_shared_prefix else {}
        return [
            shared_fields
            | {
                name: values[index]
                for name, values in aligned_fields.items()
                if values[index].strip()
            }
            for index in range(maker_count)
        ]

    def _parse_makers(self, row: RawRow, object_id: str) -> list[Maker]:
        """Return the makers from the companion tables if those are complete, else from `row`."""
        people = self.companion_data.people
        joined_credits = self.companion_data.makers.get(object_id, ())
        if joined_credits and all(person_id in people for person_id, _, _ in joined_credits):
            return [
                build_maker(people[person_id], role, qualifier)
                for person_id, role, qualifier in joined_credits
            ]
        makers = [
            maker
            for fields in self._split_maker_fields(self._person_extractor.extract_fields(row))
            for maker in self._parse_maker_fields(fields)
        ]
        name_keys = {build_name_key(maker.person.name or "") for maker in makers}
        return makers + [
            maker
            for fields in self._extract_listed_makers(row)
            for maker in self._parse_maker_fields(fields)
            if build_name_key(maker.person.name or "") not in name_keys
        ]

    def _parse_work(self, row: RawRow) -> Record | None:
        """Return the work in `row`, or None if it has neither an id nor a title."""
        fields, layout = self._work_extractor.extract_fields(row), self.layout
        object_id = strip_float_suffix(fields.get("object", fields.get("accession", "")).strip())
        if not object_id and "title" not in fields:
            return None
        image_url, is_open_access = self.companion_data.images.get(object_id, (None, False))
        if "image" in fields:
            image_url = layout.image_uri_template.format(fields["image"])
        rights = fields.get("rights")
        if is_open_access:
            rights = "open access"
        elif fields.get("public_domain", "").lower() in _TRUE_VALUES:
            rights = "public domain"
        return build_work(
            self.source,
            layout.work_uri_template.format(object_id) if object_id else f"title/{fields['title']}",
            [fields.get("title")],
            ids=_parse_ids(fields, _WORK_ID_SCHEMES),
            date=strip_float_suffix(fields.get("date", "")),
            begin=fields.get("begin"),
            end=fields.get("end"),
            makers=self._parse_makers(row, object_id),
            images=[image_url, fields.get("small_image")],
            institution=fields.get("institution", layout.institution),
            medium=fields.get("medium"),
            size=fields.get("size"),
            rights=rights,
            style=fields.get("style"),
            url=_build_url(
                layout.work_url_template, fields | {"object": object_id} if object_id else fields
            ),
            subjects=[
                term
                for index in self._subject_indices
                for term in extract_subject_terms(_parse_list_literal(row[index]))
            ],
        )


@lru_cache(maxsize=256)
def _get_maker_extractor(layout: RowLayout, keys: tuple[str, ...]) -> FieldExtractor:
    """Return the cached extractor for objects with `keys` in the maker list of `layout`."""
    return FieldExtractor(layout.maker_list[1] if layout.maker_list else {}, keys)


def _parse_list_literal(cell: Any) -> Any:
    """Parse `cell` if pandas wrote a list to it as a Python literal, else return it."""
    if not (isinstance(cell, str) and cell.startswith(("[{", "['", '["', "[]"))):
        return cell
    try:
        return ast.literal_eval(cell)
    except ValueError, TypeError, SyntaxError, MemoryError, RecursionError:
        return None


def _reorder_wikiart_name(name: str | None, slug: str | None) -> str | None:
    """Rotate a surname-first `name`, such as "van Gogh Vincent", to match the URL `slug`.

    If no rotation matches, the last word is moved to the front.
    """
    words = (name or "").split()
    rotations = [" ".join(words[offset:] + words[:offset]) for offset in range(len(words))]
    slug_words = split_normalized_words(slug or "")
    return next(
        (rotation for rotation in rotations if split_normalized_words(rotation) == slug_words),
        rotations[-1] if rotations else None,
    )
