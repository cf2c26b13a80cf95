"""Split a catalogue's artist cell into the text of each maker."""

import re

from vasari.ingest.gazetteer import is_given_name, is_surname
from vasari.ingest.names.anonymous import is_anonymous
from vasari.ingest.names.life_dates import parse_life_dates
from vasari.ingest.names.normalization import PARTICLES, parse_name, split_normalized_words
from vasari.ingest.names.qualifiers import is_autograph, is_qualifier, split_qualifier

MAX_CREDIT_LENGTH = 400
"""The maximum number of characters parsed in one credit. Longer text is used whole as the name."""

_OUTSIDE_BRACKETS = r"(?![^(\[]{0,200}[)\]])"
_MAKER_SEPARATOR = re.compile(rf"(?:;|\s/\s|(?<=\d\)),(?= [A-Z]\S* [A-Z])){_OUTSIDE_BRACKETS}")
_LINE_BREAK = re.compile(rf"[\r\n]{_OUTSIDE_BRACKETS}")
_CONJUNCTION = re.compile(rf",?\s+(?:and|&|und|och|et|en)\s+{_OUTSIDE_BRACKETS}")
_FIRM_WORD = re.compile(
    r"\b(?:co|company|sons?|brothers|bros|cie|inc|ltd|associates|partners|master|meister)\b", re.I
)
_NOBLE_TITLE = re.compile(
    r"\b(?:lord|lady|baron|baronet|earl of|duke|viscount|count|comte|graf|prince|marquis|il)\b",
    re.I,
)


def split_makers(artist: str, life: str) -> list[str]:
    """Split `artist` into makers. `life` is the row's cell of life dates, which may count them."""
    if "|" in artist:
        return artist.split("|")
    if artist.startswith(("['", '["')):  # the repr of a Python list
        quoted_names = re.findall(r"'([^']*)'|\"([^\"]*)\"", artist)
        return [single_quoted or double_quoted for single_quoted, double_quoted in quoted_names]
    lives = split_bracketed_parts(life)
    if len(lives) > 1 and len(names := re.split(r", (?![JS]r\b|Inc\b)", artist)) == len(lives):
        return names
    makers: list[str] = []
    for part in (line for text in _MAKER_SEPARATOR.split(artist) for line in _split_lines(text)):
        if makers and _is_biography_line(part):
            makers[-1] += f" ({part.strip()})"
        elif part.strip():
            makers += _split_full_names(part, life)
    return makers


def _split_lines(text: str) -> list[str]:
    """Split `text` at each line break that does not fall inside one name."""
    lines: list[str] = []
    for line in filter(None, map(str.strip, _LINE_BREAK.split(text))):
        if (
            not lines
            or _is_complete_line(lines[-1])
            or _is_biography_line(line)
            or is_qualifier(line)
        ):
            lines.append(line)
        elif not _is_full_name(lines[-1]):
            lines[-1] += line if lines[-1].endswith("-") else f" {line}"
        elif _is_full_name(line):
            lines.append(line)
        else:
            lines[-1] += f" ({line})" if is_anonymous(line) else f" {line}"
    return lines


def _is_complete_line(line: str) -> bool:
    """Return whether `line` ends a credit, so that the next line cannot continue its name."""
    if len(line) > MAX_CREDIT_LENGTH or re.search(r"[\d)]", line):
        return True
    return is_anonymous(line) and not is_qualifier(line)


def _is_biography_line(text: str) -> bool:
    """Return whether `text` has a year but no name, as "Dutch, 1582-1666" does."""
    return bool(re.search(r"\d{3}", text)) and is_anonymous(
        re.split(r"(?i)[,(]|born|died", text)[0]
    )


def _split_full_names(text: str, life: str) -> list[str]:
    """Split "A and B" or "A, B" if both are full names. "Currier & Ives" remains one maker."""
    if len(text) > MAX_CREDIT_LENGTH or _FIRM_WORD.search(text):
        return [text]
    parts = _CONJUNCTION.split(text)
    if len(parts) > 1 and not all(map(_is_full_name, parts)):
        return [text]
    names = [name for part in parts for name in re.split(rf",\s+{_OUTSIDE_BRACKETS}", part)]
    if (
        len(names) > 1
        and all(map(_is_full_name, names))
        and (len(names) > 2 or _are_two_people(names[0], names[1], life))
    ):
        parts = names
    qualifier = split_qualifier(parts[0])[1]
    if parts[0].startswith(qualifier) and not is_autograph(qualifier):
        # "After A and B" is by neither A nor B.
        return [part if split_qualifier(part)[1] else f"{qualifier} {part}" for part in parts]
    return parts


def _are_two_people(first_text: str, second_text: str, life: str) -> bool:
    """Tell "Ann Alder, Bo Birch" from an inverted name such as "Ruiz Picasso, Pablo Diego".

    If the first and the last word are both unknown, the life dates in `life` decide.
    """
    if _NOBLE_TITLE.search(second_text) or not second_text[:1].isupper():
        return False
    first, second = (
        re.sub(r"\(.*", "", split_qualifier(name)[0]).split() for name in (first_text, second_text)
    )
    if min(len(first), len(second)) < 2 or first[0].lower() in PARTICLES:
        return False
    if _is_forename(first[0]):
        return True
    if _is_forename(second[-1]):
        return False
    has_final_surname = any(map(is_surname, split_normalized_words(second[-1])))
    return has_final_surname or not (_is_forename(second[0]) and _is_single_lifespan(life))


def _is_single_lifespan(life: str) -> bool:
    """Return whether `life` has a birth, a death and no further year."""
    dates = parse_life_dates(life)
    return bool(dates.birth and dates.death) and len(re.findall(r"\d{3,4}", life)) == 2


def _is_forename(text: str) -> bool:
    """Return whether the word `text` is a given name, an initial or a particle."""
    words = split_normalized_words(text)
    return all(len(word) == 1 or word in PARTICLES or is_given_name(word) for word in words)


def _is_full_name(text: str) -> bool:
    words = parse_name(split_qualifier(text.strip())[0]).words
    return (
        len(set(words) - PARTICLES) > 1
        and not is_qualifier(text.strip())
        and not is_anonymous(text)
        and not text.islower()
    )


def split_bracketed_parts(cell: str) -> list[str]:
    """Split a `cell` such as "(American) () (French)". Return [] if it has other text."""
    pattern = r"\(((?:[^()]|\([^()]*\))*)\)"
    return [] if re.sub(pattern, "", cell).strip() else re.findall(pattern, cell)
