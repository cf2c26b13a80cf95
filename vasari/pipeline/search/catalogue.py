"""The works whose catalogue entry contains some words, in the singular or the plural."""

import re

from vasari.graph.connection import Graph
from vasari.graph.search import read_catalogue_texts
from vasari.text import normalize_search_text

_STOP_WORDS = frozenset(["a", "an", "and", "at", "by", "in", "of", "on", "the", "to", "with"])


def find_catalogue_matches(graph: Graph, text: str) -> set[str]:
    """Return the ids of the works whose names and text columns contain every word of `text`."""
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if normalize_search_text(word)]
    words = [word for word in words if word not in _STOP_WORDS] or words
    if not words:
        return set()
    # The server selects by substring. Only names and titles are stored without accents.
    terms = [
        [
            form
            for spelling in (word, normalize_search_text(word))
            for form in list_word_forms(spelling)
        ]
        for word in words
    ]
    return {
        work_id
        for work_id, entry in read_catalogue_texts(graph, terms)
        if _has_every_term(entry, terms)
    }


def list_word_forms(word: str) -> list[str]:
    """List `word` with its possible regular English singulars and plurals.

    >>> "lily" in list_word_forms("lilies"), "churches" in list_word_forms("church")
    (True, True)
    """
    forms = [word, f"{word}es" if re.search(r"(s|x|o|ch|sh)$", word) else f"{word}s"]
    rules = (r"(?<=..[^s])s$", ""), (r"(?<=.)(s|x|o|ch|sh)es$", r"\1"), (r"(?<=..)ies$", "y")
    for pattern, replacement in (*rules, (r"(?<=[^aeiou])y$", "ies")):
        forms.append(re.sub(pattern, replacement, word))
    return list(dict.fromkeys(forms))


def _has_every_term(entry: str, terms: list[list[str]]) -> bool:
    """Test for whole words. A script without spaces, such as Chinese, matches anywhere."""
    words = f" {normalize_search_text(entry)} "
    return all(
        any(f" {form} " in words or (min(form) >= "\u0e00" and form in entry) for form in forms)
        for forms in terms
    )
