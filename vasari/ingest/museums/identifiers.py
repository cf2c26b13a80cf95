"""Normalize identifiers and URIs to the canonical form ``scheme:value``."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_AUTHORITY_PATTERNS = {
    "wikidata": re.compile(r"(?:^|^wd:|wikidata\.org/(?:wiki|entity)/)(Q\d+)/?$", re.IGNORECASE),
    "ulan": re.compile(r"(?:ulan[/#:]|subjectid=)(500\d{6})\b", re.IGNORECASE),
    "viaf": re.compile(r"viaf\.org/viaf/(\d+)"),
    "rkd": re.compile(r"rkd\.nl/(?:\w+/)*artists/(\d+)"),
}
_GENERIC_SUBDOMAIN = re.compile(r"^(?:www|\w*api|data|id|iiif|media|lod)\.(?=.*\.)")


def strip_float_suffix(text: str) -> str:
    """Remove from `text` the ``.0`` that pandas adds to integers in a column with gaps."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def extract_authority_ids(values: Iterable[object]) -> tuple[str, ...]:
    """Return the distinct Wikidata, ULAN, VIAF and RKD identifiers among the URIs in `values`.

    >>> uris = ["http://vocab.getty.edu/page/ulan/500011051", "Q5598", "http://a.example"]
    >>> extract_authority_ids(uris)
    ('ulan:500011051', 'wikidata:Q5598')
    """
    identifiers = (
        f"{scheme}:{match[1].upper()}"
        for value in values
        if value
        for scheme, pattern in _AUTHORITY_PATTERNS.items()
        if (match := pattern.search(str(value).strip()))
    )
    return tuple(dict.fromkeys(identifiers))


def find_id_value(identifiers: Iterable[str], scheme: str) -> str | None:
    """Return the value of the first of `identifiers` that has `scheme`, or None.

    >>> find_id_value(["ulan:500011051", "wikidata:Q5598"], "wikidata")
    'Q5598'
    """
    parts = (identifier.partition(":") for identifier in identifiers)
    return next((value for id_scheme, _, value in parts if id_scheme == scheme), None)


def parse_identifier(scheme: str, text: str | None) -> tuple[str, ...]:
    """Parse the cell `text` from a column of `scheme`. The result is empty if it has no identifier.

    >>> [parse_identifier("ulan", text) for text in ("500011051.0", "Q5598", "n/a")]
    [('ulan:500011051',), ('wikidata:Q5598',), ()]
    """
    if not text or not (text := text.strip()):
        return ()
    value = strip_float_suffix(text)
    if scheme in ("accession", "object", "wikiart"):
        return (f"{scheme}:{' '.join(value.split())}",)
    if scheme == "ulan":
        return extract_authority_ids([text, f"ulan/{value}"])
    if scheme != "wikidata" and value.isdigit():
        return (f"{scheme}:{value}",)
    return extract_authority_ids([text])


def derive_source_name(uri: str | None, default: str) -> str:
    """Name a publisher after the host in `uri`, or return `default` if there is no host.

    >>> derive_source_name("https://data.getty.edu/museum/1", "x")
    'getty.edu'
    >>> derive_source_name("/08502/1", "europeana")
    'europeana'
    """
    try:
        host = urlsplit(uri or "").hostname
    except ValueError:
        return default
    return _GENERIC_SUBDOMAIN.sub("", host) if host and "." in host else default
