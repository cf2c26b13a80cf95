"""Text normalisation for search, and formatting of counts and lists for messages."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from anyascii import anyascii

_MAX_LISTED_ALTERNATIVES = 20
_MAX_ALTERNATIVE_LENGTH = 60
_MAX_SUGGESTIONS = 3
_MIN_SUGGESTION_SIMILARITY = 0.7
_MAX_EXAMPLES = 5


def normalize_search_text(*parts: object) -> str:
    """Join `parts` as lower-case ASCII words without punctuation, skipping any that are None.

    >>> normalize_search_text("Cézanne", None, "L'Estaque", 1883)
    'cezanne l estaque 1883'
    """
    text = " ".join(str(part) for part in parts if part is not None)
    return " ".join(re.findall(r"[a-z0-9]+", anyascii(text).lower()))


def fold_case(text: str) -> str:
    """Return a key that is equal for texts that differ only in letter case or white space.

    >>> fold_case(" Still  LIFE ")
    'still life'
    """
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def collapse_whitespace(text: str | None) -> str | None:
    """Replace each run of white space in `text` with one space. Return None for blank text."""
    return " ".join((text or "").split()) or None


def format_alternatives(query: str, names: Sequence[str], plural_noun: str) -> str:
    """Format a sentence that suggests the `names` spelled like `query`, or else lists the first.

    >>> format_alternatives("genra", ["Genre", "room"], "columns")
    "Did you mean 'Genre'?"
    >>> format_alternatives("price", ["Genre", "room"], "columns")
    "The columns are 'Genre' and 'room'."
    """
    import difflib

    names_by_key = {fold_case(name): name for name in reversed(names)}
    query_key = fold_case(query)
    keys = difflib.get_close_matches(
        query_key, names_by_key, _MAX_SUGGESTIONS, _MIN_SUGGESTION_SIMILARITY
    ) or sorted(key for key in names_by_key if query_key and query_key in key)
    if keys:
        suggestions = (repr(names_by_key[key]) for key in keys[:_MAX_SUGGESTIONS])
        return f"Did you mean {' or '.join(suggestions)}?"
    items = [repr(name[:_MAX_ALTERNATIVE_LENGTH]) for name in names[:_MAX_LISTED_ALTERNATIVES]]
    if len(names) > len(items):
        items.append(f"{len(names) - len(items):,} more")
    return f"The {plural_noun} are {format_list(items)}." if items else ""


def format_count(count: int, noun: str) -> str:
    """Format `count` followed by the singular or the regular plural of `noun`.

    >>> format_count(1, "work"), format_count(2500, "work")
    ('1 work', '2,500 works')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_examples(names: Sequence[str], noun: str = "work") -> str:
    """Format the count of `names` and the first five.

    >>> format_examples(["a.jpg", "b.jpg"])
    '2 works (a.jpg, b.jpg)'
    """
    examples = ", ".join(names[:_MAX_EXAMPLES])
    if len(names) > _MAX_EXAMPLES:
        examples += ", ..."
    return f"{format_count(len(names), noun)} ({examples})"


def format_years(first_year: int, last_year: int) -> str:
    """Format an inclusive range of years.

    >>> format_years(1640, 1650), format_years(1640, 1640)
    ('1640–1650', '1640')
    """
    return str(first_year) if first_year == last_year else f"{first_year}–{last_year}"


def format_list(items: Iterable[object]) -> str:
    """Join one or more `items` with commas and a final "and".

    >>> format_list("abc"), format_list("a")
    ('a, b and c', 'a')
    """
    *leading, last = map(str, items)
    return f"{', '.join(leading)} and {last}" if leading else last


def format_truncated_list(items: Sequence[object], max_count: int, separator: str = ", ") -> str:
    """Join the first `max_count` of `items` with `separator`, and count the remaining ones.

    >>> format_truncated_list("abcd", 2), format_truncated_list("ab", 2)
    ('a, b and 2 more', 'a, b')
    """
    text = separator.join(map(str, items[:max_count]))
    return f"{text} and {len(items) - max_count:,} more" if len(items) > max_count else text
