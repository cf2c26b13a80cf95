"""Detect credits that name no individual: unknown artists, nationalities, places and schools."""

import re
from collections.abc import Callable
from functools import lru_cache

from vasari.ingest import gazetteer
from vasari.ingest.names.normalization import (
    CONVENIENCE_NAME_WORDS,
    MASTER_WORDS,
    split_normalized_words,
)


def _build_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_UNKNOWN_WORD = re.compile(
    r"anon|anon[iy]e?m\w*|unknown|unidentified|unattributed|unrecorded|undetermined|unbekannt\w*"
    r"|okand|okant|oidentifierad|onbekende?|inconnue?|ignot[oa]|sconosciut[oa]|desconocid[oa]"
    r"|various|diverse|ignotus|desconhecid[oa]|desconegut|necunoscut|ukendt|ukjent|tuntematon"
    r"|nieznan\w+|neznam\w+|neznan|nepoznat\w*|ismeretlen|bilinmeyen|bilinmiyor|inconnus"
    r"|неизв\w*|невідом\w+|непознат\w*|анон[иі]м\w*|[αά]γν[ωώ]στ\w+|αν[ωώ]νυμ\w+|مجهول|ناشناس"
    r"|\w*(?:不詳|不详|不明|未詳|佚名|[無无]名氏|[無无]款|미상)\w*"
)
_UNKNOWN_PHRASE = re.compile(
    r"\b(?:not|non|no|nao|nicht|niet|inte|ej|ikke) (?:identifi|bekannt|bekend|known|kand|kendt"
    r"|recorded|specified|precis|attribu)|לא ידוע|\b(?:sin|sem|sans|senza|ohne) (?:aut|name|nom)"
)
_PLACEHOLDER_NAMES = _build_word_set(
    "na nn nan none null nil notknown noartist tbd tbc sn oa unk x xx xxx 0"
)
# Adjectives, cultures and historical regions, which `gazetteer` lacks.
_ENGLISH_ORIGIN_WORDS = _build_word_set(
    """
    african american arab armenian asian assyrian australian austrian aztec babylonian belgian
    bohemian brazilian british burmese byzantine cambodian canadian catalan celtic chinese coptic
    cretan cypriot czech danish dutch egyptian english ethiopian etruscan european finnish flemish
    franco french german greek hispano hungarian inca indian indonesian iranian irish islamic
    italian japanese javanese khmer korean maya mayan mexican minoan mughal nepalese netherlandish
    norwegian ottoman persian peruvian polish portuguese roman russian scottish spanish swedish
    swiss syrian thai tibetan turkish ukrainian vietnamese welsh anglo attic bolognese emilian
    ferrarese florentine genoese lombard milanese neapolitan paduan sienese tuscan umbrian venetian
    veronese bavarian franconian rhenish saxon swabian tyrolean westphalian castilian pahari rajput
    rajasthani deccani kangra gandharan safavid qajar timurid mamluk fatimid seljuk sasanian
    sumerian phoenician hittite nubian scythian cycladic mycenaean corinthian hellenistic frankish
    viking olmec moche nasca nazca chimu wari inuit aboriginal asante dogon senufo baule chokwe
    britain flanders holland persia turkey burma siam prussia bohemia mesopotamia anatolia gandhara
    deccan byzantium antwerp bruges cologne delft florence fontainebleau haarlem milan naples
    london nuremberg paris rome venice andalusia bengal brittany burgundy castile catalonia kashmir
    lombardy normandy piedmont saxony siberia sicily swabia tibet tuscany tyrol scandinavia nordic
    sinhalese hopi pueblo edo mewar usa ussr
    """
)
_NON_ENGLISH_ORIGIN_WORD = re.compile(
    r"(?:nord|sud|ober|nieder|noord|zuid)?(?:deutsch|niederlandisch|flamisch|hollandisch"
    r"|italienisch|franzosisch|spanisch|englisch|venezianisch|rheinisch|svensk|tysk|fransk"
    r"|hollandsk|flamlandsk|italiensk|nederlandsk?|hollands|vlaams|duits|italiaans|francais"
    r"|flamand|hollandais|italien|allemand|espagnol|italian|fiamming|venet|fiorentin|lombard"
    r"|napoletan|espanol|flamenc)(?:e[rnms]?|ne|[oa])?"
)
_GENERIC_MAKER_WORDS = _build_word_set(
    """
    school artist painter master maker workshop culture people peoples sculptor photographer
    schule meister maler kunstler skola konstnar mastare schilder meester kunstenaar ecole peintre
    maitre artiste scuola pittore maestro ambito escuela pintor style tribe dynasty period empire
    region province artists makers calligrapher potter weaver carver manufactory escola szkola
    школа художник мастер
    """
)
_STOP_WORDS = _build_word_set(
    """
    north south east west central northern southern eastern western upper lower ancient colonial
    native great middle near far probably possibly or and of the in active early mid late first
    second third last half
    quarter century centuries c ca bc bce ad ce jh jahrhundert talet eeuw siecle secolo siglo du de
    """
)
# Origin words by which, alone, catalogues mean a painter.
_PAINTER_MONONYMS = _build_word_set("veronese lombard fiorentino veneto")
# Whatever precedes one of these is the name of a people or a period, and never of a person.
_COLLECTIVE_SUFFIX = re.compile(
    r"\w (?:culture|tribe|dynasty|period|empire)$|^\w+ (?:artist|maker)$"
)
_MAX_PLACE_WORD_COUNT = 4
_DATE_WORD = re.compile(r"\d+\w{0,3}|x[vix]*e?")


@lru_cache(maxsize=65_536)
def is_anonymous(name: str) -> bool:
    """Return whether `name` identifies no individual.

    "Unknown", "Dutch School", "Rajasthan" and "Japanese, 19th century" are anonymous. A name of
    convenience ("Master of Frankfurt", "Berlin Painter") is not, and nor is a person who is named
    like a place ("Anatole France", "Rivera").
    """
    words = split_normalized_words(name)
    if _is_placeholder(words) or re.search(r"\w peoples?$", name):
        return True
    if words[0] in MASTER_WORDS and "," not in name:
        return len(words) == 1 or _is_origin_word(words[1])
    if words[-1] in CONVENIENCE_NAME_WORDS:
        origins = _split_origins(
            words, lambda phrase: _is_origin_word(phrase) or gazetteer.is_language_name(phrase)
        )
    else:
        origins = _split_origins(words, _is_origin_name)
    if origins is None:
        return bool(_COLLECTIVE_SUFFIX.search(" ".join(words)))
    if _GENERIC_MAKER_WORDS.intersection(words) or any(map(_DATE_WORD.fullmatch, words)):
        return True
    return not _is_personal_name(name, words, origins) if origins else len(words) > 1


def _is_placeholder(words: list[str]) -> bool:
    """Return whether `words` are none, or say that the maker is unknown."""
    return bool(
        not words
        or "".join(words) in _PLACEHOLDER_NAMES
        or any(map(_UNKNOWN_WORD.fullmatch, words))
        or _UNKNOWN_PHRASE.search(" ".join(words))
    )


def _split_origins(words: list[str], is_origin: Callable[[str], bool]) -> list[str] | None:
    """Return the phrases in `words` that satisfy `is_origin`, or None if a word may be a name."""
    origins, start = [], 0
    while start < len(words):
        stops = range(min(start + _MAX_PLACE_WORD_COUNT, len(words)), start, -1)
        stop = next((stop for stop in stops if is_origin(" ".join(words[start:stop]))), None)
        if stop and (stop > start + 1 or not _is_filler_word(words[start])):
            origins.append(" ".join(words[start:stop]))
            start = stop
        elif _is_filler_word(words[start]):
            start += 1
        else:
            return None
    return origins


def _is_personal_name(name: str, words: list[str], origins: list[str]) -> bool:
    """Return whether `name`, whose `words` are all `origins` or stop words, still is a person."""
    if len(words) == 2 and " " not in origins[0] and "(" not in name:
        if "," in name:  # "French, Georgia", but not "Italy, Florence"
            return gazetteer.is_surname(words[0]) and gazetteer.is_given_name(words[1])
        return gazetteer.is_given_name(words[0]) and words[0] not in _STOP_WORDS
    if len(words) > 1:
        return False
    [word] = words
    if _is_origin_word(word) or gazetteer.is_country_name(word):
        return word in _PAINTER_MONONYMS
    return gazetteer.is_surname(word) or gazetteer.is_given_name(word)


def _is_filler_word(word: str) -> bool:
    return word in _STOP_WORDS or word in _GENERIC_MAKER_WORDS or bool(_DATE_WORD.fullmatch(word))


def _is_origin_name(phrase: str) -> bool:
    return (
        _is_origin_word(phrase)
        or gazetteer.is_place_name(phrase)
        or gazetteer.is_language_name(phrase)
    )


def _is_origin_word(word: str) -> bool:
    """Return whether `word` is a nationality, a culture or a historical region."""
    if word in _ENGLISH_ORIGIN_WORDS or _NON_ENGLISH_ORIGIN_WORD.fullmatch(word):
        return True
    stem = re.sub(r"(?:i?an|ese)$", "", word)  # "Nigerian", "Moroccan", "Sudanese"
    endings = ("", "a", "e", "o", "ia")
    return stem != word and any(gazetteer.is_country_name(stem + ending) for ending in endings)
