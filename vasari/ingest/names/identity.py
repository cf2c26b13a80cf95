"""Resolve credits to artists, and assign each artist a display name and a unique id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from vasari.ingest.names.anonymous import is_anonymous
from vasari.ingest.names.clustering import Cluster, Spelling, cluster_spellings
from vasari.ingest.names.life_dates import parse_life_dates
from vasari.ingest.names.normalization import parse_name
from vasari.records.catalogue import Artist, Credit
from vasari.text import normalize_search_text

_GENERATION_SUFFIXES = {1: "i", 2: "ii", 3: "iii", 4: "iv"}


def resolve_artists(
    artist_credits: Iterable[Credit], overrides: Mapping[str, str] = {}
) -> dict[Credit, Artist]:
    """Resolve each credit to an artist.

    Parameters
    ----------
    artist_credits
        One element per occurrence of a credit, in any order. An artist's most frequent spelling
        becomes their name.
    overrides
        Mapping from a spelling to the name of its artist. A spelling that maps to itself is not
        merged with any other.

    Returns
    -------
    dict
        Mapping from credit to artist. Anonymous credits are omitted.
    """
    credit_counts = Counter(artist_credits)
    anonymous_names = {
        name
        for name in {credit.name for credit in credit_counts}
        if name not in overrides and is_anonymous(name)
    }
    resolved_overrides = {name: _resolve_override(name, overrides) for name in overrides}
    spellings = {
        credit: _build_spelling(credit, resolved_overrides.get(credit.name, credit.name))
        for credit in credit_counts
        if credit.name not in anonymous_names
    }
    spelling_counts: Counter[Spelling] = Counter()
    for credit, spelling in spellings.items():
        spelling_counts[spelling] += credit_counts[credit]
    isolated_names = {name for name, target in overrides.items() if name == target}
    clusters = cluster_spellings(spelling_counts, isolated_names)
    merge_targets = {target for name, target in resolved_overrides.items() if name != target}
    if merge_targets:
        clusters = _apply_forced_merges(clusters, spellings, merge_targets)
    artists = _deduplicate_ids(
        [_build_artist(cluster, spelling_counts, merge_targets) for cluster in clusters]
    )
    artist_by_spelling = {
        spelling: artist
        for cluster, artist in zip(clusters, artists, strict=True)
        for spelling in cluster
    }
    return {credit: artist_by_spelling[spelling] for credit, spelling in spellings.items()}


def _resolve_override(name: str, overrides: Mapping[str, str]) -> str:
    """Follow `overrides` transitively from `name`. A cycle resolves to its smallest name."""
    chain = [name]
    while (name := overrides.get(name, name)) not in chain:
        chain.append(name)
    return min(chain[chain.index(name) :])


def _build_spelling(credit: Credit, name: str) -> Spelling:
    life = parse_life_dates(credit.life)
    # With a qualifier such as "follower of", the active period is the follower's.
    return Spelling(name, life if credit.autograph else replace(life, active=None))


def _apply_forced_merges(
    clusters: list[Cluster], spellings: Mapping[Credit, Spelling], merge_targets: set[str]
) -> list[Cluster]:
    """Merge the clusters that an override joins, even if their life dates conflict.

    A target is skipped if one of its spellings occurs in several clusters, as with namesakes.
    """
    cluster_index = {
        spelling: index for index, cluster in enumerate(clusters) for spelling in cluster
    }
    # merge target -> credited name -> indices of the clusters in which that name occurs
    indices_by_target: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for credit, spelling in spellings.items():
        if spelling.text in merge_targets:
            indices_by_target[spelling.text][credit.name].add(cluster_index[spelling])
    for name in sorted(indices_by_target):
        if all(len(indices) == 1 for indices in indices_by_target[name].values()):
            first_index, *merged_indices = sorted(set().union(*indices_by_target[name].values()))
            for merged_index in merged_indices:
                clusters[first_index] += clusters[merged_index]
                clusters[merged_index] = clusters[first_index]
    return list({id(cluster): cluster for cluster in clusters}.values())


def _build_artist(
    cluster: Cluster, spelling_counts: Counter[Spelling], merge_targets: set[str]
) -> Artist:
    """Build an artist with the most frequent name and years. A merge target wins as the name."""
    name_counts: Counter[str] = Counter()
    birth_counts: Counter[int] = Counter()
    death_counts: Counter[int] = Counter()
    for spelling in cluster:
        name_counts[spelling.text] += spelling_counts[spelling]
        for year_counts, year in (
            (birth_counts, spelling.life.birth),
            (death_counts, spelling.life.death),
        ):
            if year:
                year_counts[year] += spelling_counts[spelling]
    name = min(
        name_counts,
        key=lambda text: (
            text not in merge_targets,
            -name_counts[text],
            _get_name_sort_key(text),
            text,
        ),
    )
    birth, death = (
        max(sorted(counts), key=counts.__getitem__, default=None)
        for counts in (birth_counts, death_counts)
    )
    return Artist(_build_slug(name), name, birth, death)


def _get_name_sort_key(name: str) -> tuple[bool, ...]:
    """Return a key that prefers no comma, mixed case, no brackets and accents, in that order."""
    has_capitalised_word = any(
        word.isupper() and len(word) > 3 for word in re.findall(r"\w+", name)
    )
    is_single_case = has_capitalised_word or name.isupper() or name.islower()
    return "," in name, is_single_case, "(" in name, name.isascii()


def _build_slug(name: str) -> str:
    parsed = parse_name(name)
    words = normalize_search_text(*parsed.words, _GENERATION_SUFFIXES.get(parsed.generation or 0))
    return words.replace(" ", "-")[:80] or "artist"


def _deduplicate_ids(artists: list[Artist]) -> list[Artist]:
    """Make shared ids unique by appending the birth or death year and, if needed, a counter."""
    id_counts = Counter(artist.id for artist in artists)
    used_ids = {slug for slug, count in id_counts.items() if count == 1}
    unique_artists = []
    for artist in artists:
        if id_counts[artist.id] > 1:
            year = artist.birth or artist.death
            slug = stem = f"{artist.id}-{abs(year)}" if year else artist.id
            counter = 1
            while slug in used_ids:
                counter += 1
                slug = f"{stem}-{counter}"
            used_ids.add(slug)
            artist = replace(artist, id=slug)
        unique_artists.append(artist)
    return unique_artists
