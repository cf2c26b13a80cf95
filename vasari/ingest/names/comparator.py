"""Adapter from `vasari.ingest.names` to the `NameComparator` protocol of record linkage."""

from vasari.ingest.names.anonymous import is_anonymous
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.normalization import (
    PARTICLES,
    build_name_key,
    parse_name,
    split_normalized_words,
)
from vasari.ingest.names.qualifiers import split_qualifier
from vasari.ingest.names.similarity import (
    compute_phonetic_key,
    has_same_surname,
    is_similar_name,
    list_name_forms,
)

_ORGANIZATION_WORDS = frozenset(
    {"architects", "architekten", "associates", "partners", "company", "co", "cie", "inc", "ltd"}
    | {"llc", "gmbh", "corporation", "press", "editions", "publishers", "publishing", "foundry"}
    | {"manufactory", "manufacturing", "factory", "pottery", "works", "studios", "group"}
    | {"brothers", "bros", "freres", "museum", "gallery", "galerie", "foundation", "society"}
)


class ArtistNameComparator:
    """Compare artists' names across catalogues. `NameComparator` documents the methods."""

    def tokenize_text(self, text: str) -> list[str]:
        return split_normalized_words(text)

    def compute_phonetic_codes(self, text: str) -> set[str]:
        return {
            compute_phonetic_key(word)
            for word in split_normalized_words(text)
            if len(word) > 1 and word not in PARTICLES
        }

    def extract_names(self, text: str) -> list[str]:
        return [credit.name for credit in parse_credits(text)]

    def is_anonymous(self, name: str) -> bool:
        return is_anonymous(name)

    def has_qualifier(self, name: str) -> bool:
        return bool(split_qualifier(name)[1])

    def compute_name_keys(self, name: str) -> set[str]:
        parsed_name = parse_name(name)
        phonetic_forms = (
            " ".join(map(compute_phonetic_key, words))
            for index, words in enumerate(list_name_forms(parsed_name))
            if index == 0 or len(words) > 1
        )
        return {
            build_name_key(name),
            *(f"{form}/{parsed_name.generation}" for form in phonetic_forms),
        }

    def is_similar(self, first_name: str, second_name: str) -> bool:
        first, second = parse_name(first_name), parse_name(second_name)
        if first.generation and second.generation and first.generation != second.generation:
            return False
        return is_similar_name(first, second, both_dates_agree=True)

    def has_same_surname(self, first_name: str, second_name: str) -> bool:
        return has_same_surname(parse_name(first_name), parse_name(second_name))

    def is_organization(self, name: str) -> bool:
        return not _ORGANIZATION_WORDS.isdisjoint(split_normalized_words(name))
