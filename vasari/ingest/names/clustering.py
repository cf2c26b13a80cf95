"""Cluster name spellings by person, preferring a missed merge to a false one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from vasari.ingest.names.life_dates import LifeDates, count_agreeing_dates
from vasari.ingest.names.normalization import ParsedName, parse_name
from vasari.ingest.names.similarity import (
    compute_phonetic_key,
    has_conflicting_given_names,
    is_similar_name,
    list_name_forms,
)

_UMLAUT_EXPANSIONS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MAX_BLOCK_SIZE = 300
"""A (word, year) key shared by more spellings than this is too common to be evidence."""

_MAX_ALIAS_COUNT = 20
"""If one name has more distinct asides than this, they are remarks and distinguish nobody."""

_MAX_COMPARED_NAMESAKES = 40
"""The number of a name's clusters, and of a cluster's spellings, that a spelling is tested against.

It keeps the time linear when every row gives one name other dates.
"""


class Spelling(NamedTuple):
    """A name as written, with the life dates of its credit."""

    text: str
    life: LifeDates


type Cluster = list[Spelling]
"""The spellings of one person."""

type _ParsedNames = dict[str, ParsedName]


def cluster_spellings(
    spellings: Iterable[Spelling], isolated_names: Collection[str]
) -> list[Cluster]:
    """Group `spellings` by person. The result does not depend on their order.

    Spellings with the same letters are merged unless their life dates or generations conflict.
    Spellings that are only similar are merged if their life dates agree. A text in
    `isolated_names` is merged only with identical text.
    """
    sorted_spellings = sorted(spellings, key=_get_date_precision_key)
    names = {spelling.text: parse_name(spelling.text) for spelling in sorted_spellings}
    # Equate "Duerer" with "Durer" only if "Dürer" occurs, because Bauer is not Baur.
    umlaut_variants = {
        parse_name(text.translate(_UMLAUT_EXPANSIONS)).letters: name.letters
        for text, name in names.items()
        if text != text.translate(_UMLAUT_EXPANSIONS)
    }
    # "KATSUSHIKA Hokusai" is both "Hokusai Katsushika" and "Katsushika Hokusai".
    order_variants = {
        "".join(name.aliases[0]): name.letters
        for name in names.values()
        if name.aliases and sorted(name.aliases[0]) == sorted(name.words)
    }
    variants = order_variants | umlaut_variants
    namesakes = defaultdict(list)
    for spelling in sorted_spellings:
        text, letters = spelling.text, names[spelling.text].letters
        key = (text,) if text in isolated_names else variants.get(letters, letters)
        namesakes[key].append(spelling)
    for group in namesakes.values():
        if len({names[spelling.text].aliases for spelling in group}) > _MAX_ALIAS_COUNT:
            names |= {text: replace(names[text], aliases=()) for text, _ in group}
    clusters = [
        cluster for group in namesakes.values() for cluster in _split_namesakes(group, names)
    ]
    return _merge_clusters(clusters, _find_similar_clusters(clusters, names, isolated_names), names)


def _find_similar_clusters(
    clusters: list[Cluster], names: _ParsedNames, isolated_names: Collection[str]
) -> dict[int, set[int]]:
    """Map each cluster's index to those of the clusters with a similar name and agreeing dates."""
    cluster_index = {
        spelling: index
        for index, cluster in enumerate(clusters)
        for spelling in cluster
        if spelling.text not in isolated_names
    }
    neighbours = defaultdict(set)
    for first, second in _generate_candidate_pairs(cluster_index, names):
        first_index, second_index = cluster_index[first], cluster_index[second]
        date_count = first_index != second_index and count_agreeing_dates(first.life, second.life)
        is_similar = date_count and is_similar_name(
            names[first.text], names[second.text], both_dates_agree=date_count == 2
        )
        if is_similar and not _has_conflict(first, second, names):
            neighbours[first_index].add(second_index)
            neighbours[second_index].add(first_index)
    return neighbours


def _merge_clusters(
    clusters: list[Cluster], neighbours: dict[int, set[int]], names: _ParsedNames
) -> list[Cluster]:
    """Merge `clusters` with their `neighbours`, except where that is ambiguous.

    "J. Smith", which is similar to both John Smith and Jane Smith, is merged with neither.
    """

    def is_different_person(first: Spelling, second: Spelling) -> bool:
        return _has_conflict(first, second, names) or has_conflicting_given_names(
            names[first.text], names[second.text]
        )

    def list_spellings(indices: list[int]) -> Cluster:
        return [spelling for index in indices for spelling in clusters[index]]

    def sample_spellings(indices: list[int]) -> Cluster:
        return list(islice(chain(*(clusters[index] for index in indices)), _MAX_COMPARED_NAMESAKES))

    ambiguous = {
        index
        for index, similar_indices in neighbours.items()
        if any(
            is_different_person(clusters[first][0], clusters[second][0])
            for first, second in combinations(similar_indices, 2)
        )
    }
    groups = {index: [index] for index in range(len(clusters))}
    for index in sorted(neighbours.keys() - ambiguous):
        for neighbour in sorted(neighbours[index] - ambiguous):
            if groups[index] is groups[neighbour]:
                continue
            pairs = product(sample_spellings(groups[index]), sample_spellings(groups[neighbour]))
            if not any(_has_conflict(first, second, names) for first, second in pairs):
                merged = sorted(groups[index] + groups[neighbour])
                groups.update(dict.fromkeys(merged, merged))
    return [list_spellings(group) for index, group in groups.items() if index == group[0]]


def _get_date_precision_key(spelling: Spelling) -> tuple[object, ...]:
    """Return a key that sorts the most complete and exact life dates first."""
    life = spelling.life
    missing_count = (life.birth is None) + (life.death is None)
    years = (life.birth or 0, life.death or 0, life.active or ())
    return missing_count, life.is_approximate, not life.active, years, spelling.text


def _split_namesakes(namesakes: list[Spelling], names: _ParsedNames) -> list[Cluster]:
    """Add each spelling to its one compatible cluster. One that fits several joins none of them."""
    clusters: list[Cluster] = []
    ambiguous_clusters: list[Cluster] = []
    for spelling in namesakes:
        recent_clusters = clusters[-_MAX_COMPARED_NAMESAKES:]
        compatible = [cluster for cluster in recent_clusters if _can_join(spelling, cluster, names)]
        confirmed = [cluster for cluster in compatible if _has_agreeing_dates(spelling, cluster)]
        if len(candidates := confirmed or compatible) == 1:
            candidates[0].append(spelling)
        elif not compatible:
            clusters.append([spelling])
        elif existing := next(
            (
                cluster
                for cluster in ambiguous_clusters[-_MAX_COMPARED_NAMESAKES:]
                if _can_join(spelling, cluster, names)
            ),
            None,
        ):
            existing.append(spelling)
        else:
            ambiguous_clusters.append([spelling])
    return clusters + ambiguous_clusters


def _has_agreeing_dates(spelling: Spelling, cluster: Cluster) -> bool:
    members = cluster[:_MAX_COMPARED_NAMESAKES]
    return any(count_agreeing_dates(spelling.life, member.life) for member in members)


def _can_join(spelling: Spelling, cluster: Cluster, names: _ParsedNames) -> bool:
    cluster = cluster[:_MAX_COMPARED_NAMESAKES]
    if any(_has_conflict(spelling, member, names) for member in cluster):
        return False
    if _has_agreeing_dates(spelling, cluster):
        return True
    # Without agreeing dates, aliases must overlap and the generation must be equal:
    # "Thornton Dial" is not "Thornton Dial Jr.".
    name, cluster_names = names[spelling.text], [names[member.text] for member in cluster]
    cluster_alias_words = {
        word for member in cluster_names for alias in list_name_forms(member)[1:] for word in alias
    }
    alias_words = {word for alias in list_name_forms(name)[1:] for word in alias}
    if cluster_alias_words and alias_words and not cluster_alias_words & alias_words:
        return False
    return any(name.generation == member.generation for member in cluster_names)


def _has_conflict(first: Spelling, second: Spelling, names: _ParsedNames) -> bool:
    """Return whether the generations or the life dates of two spellings are incompatible."""
    generations = {names[first.text].generation, names[second.text].generation} - {None}
    return len(generations) > 1 or count_agreeing_dates(first.life, second.life) is None


def _generate_candidate_pairs(
    spellings: Iterable[Spelling], names: _ParsedNames
) -> Iterator[tuple[Spelling, Spelling]]:
    """Yield the pairs that share a word's phonetic key and a year of birth, death or activity."""
    blocks = defaultdict(list)
    for spelling in spellings:
        life = spelling.life
        years = [year for year in (life.birth, life.death) if year] or life.active
        if not years:
            continue
        phonetic_keys = {
            compute_phonetic_key(word)
            for form in list_name_forms(names[spelling.text])
            for word in form
            if len(word) > 1
        }
        for block_key in product(sorted(phonetic_keys), years):
            blocks[block_key].append(spelling)
    for members in blocks.values():
        if len(members) <= _MAX_BLOCK_SIZE:
            yield from combinations(members, 2)
