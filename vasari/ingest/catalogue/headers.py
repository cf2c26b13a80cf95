"""Normalize column headers, including the spellings of Dublin Core and other vocabularies."""

import re
from functools import lru_cache

from vasari.ingest.names.normalization import split_normalized_words

_IDENTIFIER_HEADER_LIST = (
    "id objectid accessionnumber accessionnum accessionno accession acno objectnumber "
    "inventorynumber inventory invno invnr inv mainreferencenumber momanumber imageid contentid "
    "artworkid workid identifier uuid key number no nr inventarnummer inventarienummer "
    "objectnummer numerodinventaire inventario inventoryno inventorynr objectno accno museumno pid"
)
IDENTIFIER_HEADERS = frozenset(_IDENTIFIER_HEADER_LIST.split())
"""The normalized headers of id and accession number columns."""

_IDENTIFIER_LIKE_KEY = re.compile(r"(?:id|no|nr|num|number|nummer|code|ref)$|^(?:inv|acc|cat)")
_NAMESPACE = re.compile(
    r"[<{]?https?://\S*[/#]}?(?=\w)"
    r"|(?:dublin[ _-]?core|dc[ _-]?terms|dc[te]?)(?:[\W_]+(?:terms\W+)?|(?=(?-i:[A-Z][a-z])))"
    r"|(?:schema|sdo|edm|vra|rdfs|foaf|o|item type metadata) ?: ?",
    re.IGNORECASE,
)
_LANGUAGE_TAG = re.compile(r" ?(?:\[[a-zA-Z_-]*\]|@[a-zA-Z-]+|\^\^\w+)$")
_REPETITION_NUMBER = re.compile(r"(?:[ _.#-]?\d\d?|[ _.]?[(\[]\d+[)\]])$")
_QUALIFIED_TERMS = {
    "created": "creationdate",
    "contributorauthor": "author",
    "contributorartist": "artist",
}


@lru_cache(maxsize=4096)
def normalize_header(header: str) -> str:
    """Remove case, accents, spaces and punctuation from `header`.

    >>> normalize_header("File_Name ") == normalize_header("filename")
    True
    """
    return "".join(split_normalized_words(header))


@lru_cache(maxsize=4096)
def get_header_term(header: str) -> str:
    """Normalize `header` without its namespace, language tag and repetition number.

    >>> [get_header_term(header) for header in ("dc.title[en]", "Dublin Core:Creator (3)")]
    ['title', 'creator']
    >>> get_header_term("http://purl.org/dc/terms/created"), get_header_term("Artist 2")
    ('creationdate', 'artist')
    """
    header = _REPETITION_NUMBER.sub("", header)
    if not (namespace := _NAMESPACE.match(header)):
        return normalize_header(header)
    term = normalize_header(_LANGUAGE_TAG.sub("", header[namespace.end() :]))
    return _QUALIFIED_TERMS.get(term, term)


def has_namespace(header: str) -> bool:
    """Return whether `header` is a term of a vocabulary, such as "dcterms:title" or a URI."""
    return _NAMESPACE.match(header) is not None


def get_header_key(header: str) -> str:
    """Normalize `header` for comparison with the recognized headers."""
    return get_header_term(header) if has_namespace(header) else normalize_header(header)


def is_identifier_like(header: str) -> bool:
    """Return whether `header` suggests ids, accession numbers or other codes."""
    key = get_header_key(header)
    return key in IDENTIFIER_HEADERS or _IDENTIFIER_LIKE_KEY.search(key) is not None
