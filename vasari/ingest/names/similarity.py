"""Test whether two different spellings can name one person, provided that life dates agree."""

import re
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Indel

from vasari.ingest.names.normalization import CONVENIENCE_NAME_WORDS, PARTICLES, ParsedName

type Words = tuple[str, ...]

_CANONICAL_GIVEN_NAMES = {
    variant: variants.split()[0]
    for variants in (
        "john jan hans johann johannes johan jean giovanni gian juan joan ivan jack",
        "james jacob jacques jacopo giacomo jakob jim",
        "joseph josef giuseppe jose joe",
        "william willem wilhelm guillaume guglielmo bill",
        "peter pieter pierre pietro pedro piero petrus",
        "henry hendrik hendrick heinrich henri enrico harry",
        "charles karl carl carlo carlos karel",
        "george georg georges jorg giorgio jorge joris",
        "louis ludwig luigi lodovico ludovico luis lodewijk",
        "francis frans franz francois francesco francisco",
        "paul paolo pablo paulus",
        "robert bob",
        "gerard gerrit gerhard",
        "dirk dirck dieric dierick thierry",
        "elizabeth elisabeth betty",
    )
    for variant in variants.split()
}
_PHONETIC_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("(?<=[aou])e", ""),
        ("ph", "f"),
        ("t?s?ch|sh", "c"),
        ("x", "ks"),
        ("ck|[kq]", "c"),
        ("t?z", "s"),
        ("ij|[yj]", "i"),
        ("w|ff$", "v"),
        ("(?<=.)h", ""),
        (r"(.)\1+", r"\1"),
    ]
]
# A name that contains one of these words never matches a name without it.
_DISTINGUISHING_WORDS = frozenset(
    {"and", "pseudo", "mrs", "mme", "madame", "family", "studio", "co", "sons"}
)


@lru_cache(maxsize=262_144)
def compute_phonetic_key(word: str) -> str:
    """Remove the common differences of spelling and transliteration from `word`.

    >>> compute_phonetic_key("wassily") == compute_phonetic_key("vasili")
    True
    """
    for pattern, replacement in _PHONETIC_RULES:
        word = pattern.sub(replacement, word)
    return word


def list_name_forms(name: ParsedName) -> list[Words]:
    """List the words of `name` and of each of its aliases, without particles."""
    forms = (
        tuple(word for word in words if word not in PARTICLES)
        for words in (name.words, *name.aliases)
    )
    return [words for words in forms if words]


def is_similar_name(first: ParsedName, second: ParsedName, *, both_dates_agree: bool) -> bool:
    """Return whether one name is the other respelled, reordered or with some words omitted.

    If `both_dates_agree` (birth and death), larger spelling differences and one-word names are
    accepted too.
    """
    if _DISTINGUISHING_WORDS.intersection(first.words) != _DISTINGUISHING_WORDS.intersection(
        second.words
    ):
        return False
    return any(
        _is_short_form(second_form, first_form, both_dates_agree)
        or _is_short_form(first_form, second_form, both_dates_agree)
        for (first_index, first_form), (second_index, second_form) in product(
            enumerate(list_name_forms(first)), enumerate(list_name_forms(second))
        )
        # Never compare two aliases: both may be a bracketed note, such as a town.
        if 0 in (first_index, second_index)
    )


def has_conflicting_given_names(first: ParsedName, second: ParsedName) -> bool:
    """Return whether `first` and `second` have the same surname but different given names."""
    has_same_surname = (
        min(len(first.words), len(second.words)) > 1 and first.words[-1] == second.words[-1]
    )
    return (
        has_same_surname
        and first.letters != second.letters
        and not is_similar_name(first, second, both_dates_agree=True)
    )


def has_same_surname(first: ParsedName, second: ParsedName) -> bool:
    """Return whether the last word of each name, or of one of its aliases, occurs in the other."""
    return any(
        any(_is_same_word(first_form[-1], word) for word in second_form)
        and any(_is_same_word(second_form[-1], word) for word in first_form)
        for first_form, second_form in product(list_name_forms(first), list_name_forms(second))
    )


def _is_short_form(short: Words, long: Words, both_dates_agree: bool) -> bool:
    """Return whether each word of `short` matches a different word of `long`."""
    if len(short) > len(long) or (len(short) == 1 and not both_dates_agree):
        return False
    if len(short) < len(long) and CONVENIENCE_NAME_WORDS.intersection(short):
        return False  # every word of a name of convenience is significant
    # The last word of one name, usually the surname, must occur unabbreviated in the other.
    has_long_surname = any(_is_same_word(long[-1], word) for word in short)
    if not has_long_surname and not any(_is_same_word(short[-1], word) for word in long):
        return False
    if len(short) < len(long) and not both_dates_agree and not has_long_surname:
        return False  # John Henry is not John Henry Smith
    unmatched, has_given_name = list(long), len(short) > 1
    for word in sorted(short, key=len, reverse=True):
        match = next((long_word for long_word in unmatched if _is_same_word(word, long_word)), None)
        if match is None and has_given_name:
            given_names = (long_word for long_word in unmatched if long_word != long[-1])
            match = next(
                (name for name in given_names if _is_same_given_name(word, name, both_dates_agree)),
                None,
            )
        if match is None:
            return False
        unmatched.remove(match)
    return True


def _is_same_word(first: str, second: str) -> bool:
    """Return whether two words of at least two letters have nearly equal phonetic keys."""
    if min(len(first), len(second)) < 2:
        return False
    first_key, second_key = compute_phonetic_key(first), compute_phonetic_key(second)
    return first_key == second_key or Indel.normalized_similarity(first_key, second_key) >= 0.88


def _is_same_given_name(first: str, second: str, both_dates_agree: bool) -> bool:
    """Accept initials and abbreviations and, if `both_dates_agree`, translations and variants."""
    if first.startswith(second) or second.startswith(first):
        return (
            both_dates_agree or abs(len(first) - len(second)) > 2 or 1 in (len(first), len(second))
        )
    if not both_dates_agree:
        return False
    if _CANONICAL_GIVEN_NAMES.get(first, first) == _CANONICAL_GIVEN_NAMES.get(second, second):
        return True
    first_key, second_key = compute_phonetic_key(first), compute_phonetic_key(second)
    return (
        first_key[0] == second_key[0] and Indel.normalized_similarity(first_key, second_key) >= 0.7
    )
