"""Parse and normalize personal names, so that different spellings can be compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from anyascii import anyascii

PARTICLES = frozenset(
    re.findall(
        r"\w+",
        "van von de der den del della dell dei degli di da dal du des la le el al ter ten te "
        "of the y d l do dos zu af t",
    )
)
MASTER_WORDS = frozenset({"master", "meister", "maitre", "maestro", "meester"})
"""The words that begin a name of convenience, such as "Master of Frankfurt"."""

CONVENIENCE_NAME_WORDS = MASTER_WORDS | {"painter"}
"""The words that mark one in any position, as in "Berlin Painter"."""

_HONORIFICS = frozenset(
    re.findall(r"\w+", "sir dame lord baron mr dr prof rev hon fra ra pra ara obe cbe mbe bt esq")
)
_LEADING_TITLE = re.compile(
    r"^(?:(?:miss|ms|herr|frau|monsieur|mlle|professor|doctor|reverend|revd|lady|count|countess"
    r"|comte|comtesse|conte|graf|freiherr|cav|cavaliere?|capt|captain|col|colonel|ustad|sh?ri)"
    r"\.? )+(?=\S+ \S)",
    re.IGNORECASE,
)
# Memberships of academies and orders. After a surname alone, the same letters are initials.
_POST_NOMINAL_LETTERS = re.compile(
    r"(?:[, ]+\(?(?:"
    + "|".join(
        r"\.? ?".join(letters)
        for letters in re.findall(
            r"\w+",
            "RA ARA PRA RSA ARSA PRSA RHA ARHA RWS ARWS OWS RSW RBA RBSA ROI RI RE RCA ARCA RWA RP "
            "NEAC NA ANA PNA AWS FRS FRSA FSA FRIBA FRPS OBE CBE MBE KBE DBE OM CH PhD",
        )
    )
    + r")\.?\)?(?![\w.]))+$"
)
_GENERATION_PATTERNS = (
    r"(?:the )?elder|sr|senior|snr|i|der altere|d a|d ae|den aldre|de oude(?:re)?|l ancien"
    r"|(?:le )?pere|l aine|le vieux|il vecchio|el viejo",
    r"(?:the )?younger|jr|junior|jnr|ii|der jungere|d j|den yngre|d y|de jonge(?:re)?|le jeune"
    r"|(?:le )?fils|il giovane|el joven|el mozo",
    "iii",
    "iv",
)
_GENERATION_SUFFIX = re.compile(
    r"(?:(?<=\w )|^)(?:" + "|".join(f"({pattern})" for pattern in _GENERATION_PATTERNS) + ")$"
)
_MAX_TITLED_LENGTH = 200
_INNER_NUMERAL = re.compile(r"(?<=\w\w )(I|II|III|IV)(?= \w\w)")
_BRACKETED_TEXT = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ALIAS_MARKER = re.compile(
    r"(?:,\s*|\s+|^)(?:called|known as|alias|a\.?k\.?a\.?|dite?|dett[oa]|genannt|gen\.|kallad"
    r"|genaamd|llamad[oa])(?:\s+|$)"
)


@dataclass(frozen=True)
class ParsedName:
    """A personal name split into normalized components.

    Attributes
    ----------
    words
        The words from given name to surname.
    generation
        1 for the Elder, 2 for the Younger, 3 for III and 4 for IV.
    aliases
        The words of each alternative name, written in brackets or after "called". A name that
        begins with a capitalised surname has its written order as the first alias.
    """

    words: tuple[str, ...]
    generation: int | None
    aliases: tuple[tuple[str, ...], ...]

    @property
    def letters(self) -> str:
        """The words concatenated, so that spacing does not affect comparisons."""
        return "".join(self.words)


def split_normalized_words(text: str) -> list[str]:
    """Split `text` into lower-case words without accents or punctuation.

    Scripts other than Latin are not transliterated.
    """
    if not text.isascii():
        normalized = unicodedata.normalize("NFKC", text)
        text = "".join(
            anyascii(character)
            if character < "\u0370" or "\u1e00" <= character < "\u2070"
            else character
            for character in normalized
        )
    return re.findall(r"(?:[^\W_]|[\u0900-\u0e7f])+", text.casefold().replace("&", " and "))


def build_name_key(name: str) -> str:
    """Build a key for `name` that ignores accents, punctuation, honorifics and surname-first order.

    Namesakes have the same key, and can be distinguished only by life dates.

    Examples
    --------
    >>> build_name_key("Gogh, Vincent van") == build_name_key("Vincent van Gogh")
    True
    >>> build_name_key("Holbein, Hans, the Younger")
    'hansholbein 2'
    """
    parsed = parse_name(name)
    return f"{parsed.letters} {parsed.generation}" if parsed.generation else parsed.letters


@lru_cache(maxsize=65_536)
def parse_name(name: str) -> ParsedName:
    """Split `name` into words, generation and aliases, reordering "Surname, Given"."""
    name = _remove_titles(name)
    bracketed = [_ALIAS_MARKER.sub(" ", text) for text in _BRACKETED_TEXT.findall(name)]
    main, *nicknames = _ALIAS_MARKER.split(_BRACKETED_TEXT.sub(" ", name))
    if nicknames and "," in nicknames[0] and "," not in main:  # "Tisi, called Garofalo, Benvenuto"
        nicknames[0], given_name = nicknames[0].split(",", 1)
        main = f"{main},{given_name}"
    words, generation = _parse_words(_insert_comma_after_capitals(main))
    written_words = _parse_words(main)[0]
    aliases = [written_words] if written_words != words else []
    for text in [*bracketed, *nicknames]:
        if match := _GENERATION_SUFFIX.fullmatch(" ".join(split_normalized_words(text))):
            generation = match.lastindex
        elif alias := _parse_words(text)[0]:
            aliases.append(alias)
    return ParsedName(words or tuple(split_normalized_words(name)), generation, tuple(aliases))


def _remove_titles(name: str) -> str:
    """Remove a leading title and trailing honours from `name`, if a full name remains."""
    remaining = _POST_NOMINAL_LETTERS.sub("", _LEADING_TITLE.sub("", name[:_MAX_TITLED_LENGTH]))
    word_count = sum(word.lower() not in PARTICLES for word in remaining.split())
    return remaining if word_count > 1 and len(name) <= _MAX_TITLED_LENGTH else name


def _insert_comma_after_capitals(text: str) -> str:
    """Convert "AULNE Hélène" to "AULNE, Hélène". The "JMW" of "JMW Turner" is no surname."""
    words = text.split()
    surname = list(takewhile(lambda word: word.isupper() or word in PARTICLES, words))
    while surname and not surname[-1].isupper():
        surname.pop()
    letters = anyascii(surname[-1]) if surname else ""
    is_word = len(letters) > 2 and "." not in letters and re.search("[AEIOUY]", letters)
    if "," in text or not is_word or len(surname) == len(words):
        return text
    return f"{' '.join(surname)}, {' '.join(words[len(surname) :])}"


def _parse_words(text: str) -> tuple[tuple[str, ...], int | None]:
    """Return the words of `text` from given name to surname, and its generation."""
    generation = None
    if numeral := _INNER_NUMERAL.search(text):  # "Jean II Pénicaud"
        generation = ["I", "II", "III", "IV"].index(numeral[0]) + 1
        text = _INNER_NUMERAL.sub("", text)
    parts = []
    for part_index, part in enumerate(text.split(",")):
        normalized = " ".join(split_normalized_words(part))
        match = _GENERATION_SUFFIX.search(normalized)
        if match and not _is_part_of_name(match, part, part_index):
            generation, normalized = match.lastindex, normalized[: match.start()]
        parts.append(normalized.split())
    words = [word for part in [*parts[1:], parts[0]] for word in part]
    if len(parts) == 1 and text[:1].islower() and not text.islower():
        words = _move_surname_last(words)
    return tuple(_remove_honorifics(words, parts[0][-1] if parts[0] else "")), generation


def _is_part_of_name(match: re.Match[str], part: str, part_index: int) -> bool:
    """Return whether `match` is an initial or a surname, and not a generation suffix.

    Examples are "Levitan, Isaac I.", "Hall, D. J." and "Ruth Elder".
    """
    if match[0] == "i":
        return part.rstrip().endswith(".") or (part_index == 1 and match.start() == 0)
    if match[0][:2] == "d ":
        return "d" not in re.findall(r"\b\w\b", part) and not part.islower()
    preceding_words = match.string[: match.start()].split()
    if part_index == 0:
        can_be_surname = (
            match[0] in {"elder", "younger", "senior", "pere", "fils"} or match[0][:3] == "de "
        )
        return not preceding_words or (can_be_surname and len(preceding_words) < 2)
    return False


def _move_surname_last(words: list[str]) -> list[str]:
    """Reorder `words` that begin with a particle and a surname, as in "van Gogh Vincent"."""
    surname_index = next((index for index, word in enumerate(words) if word not in PARTICLES), 0)
    return words[surname_index + 1 :] + words[: surname_index + 1] if surname_index else words


def _remove_honorifics(words: list[str], surname: str) -> list[str]:
    """Remove the "Sir" of Sir Anthony van Dyck, but keep Fra Angelico and Hannelore Baron whole."""
    remaining = [word for word in words if word not in _HONORIFICS]
    if surname in {"baron", "lord", "dame", "hon", "ra"} and len(remaining) < 3:
        return words
    return remaining if len(remaining) > 1 else words
