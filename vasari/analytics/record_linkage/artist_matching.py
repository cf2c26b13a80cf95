"""Match person records to stored artists by identifier, or by name and consistent dates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from vasari.analytics.record_linkage.collection_index import CollectionIndex, find_shared_schemes
from vasari.analytics.record_linkage.date_ranges import has_overlap
from vasari.analytics.record_linkage.precedence import group_by_source
from vasari.records.catalogue import DateRange
from vasari.records.links import (
    REVIEW_METHOD,
    AmbiguousMatch,
    CandidatePair,
    Link,
    RecordKey,
    ReviewDecisions,
    Subject,
)
from vasari.records.museums import NAME_URI_PREFIX, Record

MIN_WORKING_AGE = 5
MAX_LIFESPAN_YEARS = 100
MAX_POSTHUMOUS_YEARS = 3
"""Maximum number of years between an artist's death and the date of a work."""
MIN_FRACTION_IN_LIFETIME = 0.75
"""Minimum fraction of dated works in the lifetime. Others may be late casts or catalogue errors."""
MAX_LIFE_DATE_DIFFERENCE_YEARS = 10
"""Years of birth or death that differ by more than this belong to different people."""
MAX_CAREER_GAP_YEARS = 30
MAX_NAMESAKE_GAP_YEARS = 100
"""A namesake whose life is further than this from all of an artist's dates is not reviewed."""

# Confidences rank the kinds of evidence. They are not measured probabilities.
_SAME_LIFE_DATES_CONFIDENCE = 0.98
_CONSISTENT_DATES_CONFIDENCE = 0.95
_WEAK_EVIDENCE_CONFIDENCE = 0.9


@dataclass(frozen=True)
class _ArtistProfile:
    """An artist's identifiers and life dates, from the user and from the links made so far."""

    ids: frozenset[str]
    birth: int | None
    death: int | None


@dataclass(frozen=True)
class _MatchResult:
    """The classification of one pair.

    `is_namesake` is true if the person has the artist's full name and dates that may fit.
    """

    match: Link | AmbiguousMatch
    is_namesake: bool = True


def match_artists(
    index: CollectionIndex,
    people: Sequence[Record],
    decisions: ReviewDecisions,
    shared_work_pairs: set[CandidatePair],
) -> tuple[list[Link], list[AmbiguousMatch]]:
    """Match `people` to the artists in `index`.

    Identifiers and life dates obtained through a link are used to match the other sources, until
    a pass over all sources adds no link.

    Parameters
    ----------
    index : CollectionIndex
        The stored works and artists.
    people : sequence of Record
        The candidate person records of all sources.
    decisions : ReviewDecisions
        The user's decisions, which override the rules.
    shared_work_pairs : set of CandidatePair
        The pairs of artist and person who appear to be credited with the same work.

    Returns
    -------
    links : list of Link
        The accepted matches, sorted.
    ambiguous_matches : list of AmbiguousMatch
        The matches that require review, sorted.
    """
    profiles = {
        subject.id: _create_profile(subject)
        for subject in index.subjects.values()
        if subject.kind == "person"
    }
    links: dict[CandidatePair, Link] = {}
    while True:
        ambiguous_matches, previous_link_count = [], len(links)
        for source_people in group_by_source(people):
            people_by_key = {person.key: person for person in source_people}
            for match in _match_source(
                index, source_people, profiles, links, decisions, shared_work_pairs
            ):
                if isinstance(match, AmbiguousMatch):
                    ambiguous_matches.append(match)
                else:
                    links[match.subject_id, match.record_key] = match
                    profiles[match.subject_id] = _extend_profile(
                        profiles[match.subject_id], people_by_key[match.record_key]
                    )
        if len(links) == previous_link_count:
            return sorted(links.values()), sorted(ambiguous_matches)


def _create_profile(artist: Subject) -> _ArtistProfile:
    """Create the profile of `artist` from the user's values alone."""
    birth, death = (artist.facts.get(fact) for fact in ("birth", "death"))
    return _ArtistProfile(
        artist.ids,
        birth if isinstance(birth, int) else None,
        death if isinstance(death, int) else None,
    )


def _extend_profile(profile: _ArtistProfile, person: Record) -> _ArtistProfile:
    """Add the identifiers of `person` to `profile`, and any life date that `profile` lacks."""
    return _ArtistProfile(
        profile.ids.union(person.ids), profile.birth or person.birth, profile.death or person.death
    )


def _match_source(
    index: CollectionIndex,
    people: list[Record],
    profiles: dict[str, _ArtistProfile],
    links: dict[CandidatePair, Link],
    decisions: ReviewDecisions,
    shared_work_pairs: set[CandidatePair],
) -> list[Link | AmbiguousMatch]:
    """Match the `people` of one source, and return the matches that are not yet in `links`."""
    artists_by_identifier = defaultdict(set)
    for artist_id, profile in profiles.items():
        for identifier in profile.ids:
            artists_by_identifier[identifier].add(artist_id)
    results: dict[CandidatePair, _MatchResult] = {}
    for person in people:
        name_matches = index.find_candidate_artists(person)
        id_matches = (
            artist_id
            for identifier in person.ids
            for artist_id in artists_by_identifier.get(identifier, ())
        )
        for artist_id in {*name_matches, *id_matches}:
            pair = artist_id, person.key
            result = _classify_pair(
                index.subjects[artist_id],
                profiles[artist_id],
                person,
                has_same_name=name_matches.get(artist_id, False),
                has_shared_work=pair in shared_work_pairs,
            )
            if not result or pair in decisions:
                continue
            if isinstance(result.match, Link) or _is_plausible(
                index, index.subjects[artist_id], profiles[artist_id], person
            ):
                results[pair] = result
    people_by_key = {person.key: person for person in people}
    for pair, is_match in decisions.items():
        if is_match and pair[0] in profiles and pair[1] in people_by_key:
            results[pair] = _MatchResult(Link(*pair, REVIEW_METHOD, 1.0))
    results |= {
        pair: _MatchResult(link) for pair, link in links.items() if pair[1] in people_by_key
    }
    matches = _resolve_competing_matches(results, people_by_key, set(links))
    return [match for match in matches if (match.subject_id, match.record_key) not in links]


def _classify_pair(
    artist: Subject,
    profile: _ArtistProfile,
    person: Record,
    *,
    has_same_name: bool,
    has_shared_work: bool,
) -> _MatchResult | None:
    """Classify the pair of `artist` and `person` in isolation. Return None for a non-match.

    `has_same_name` is false if the names are only similar.
    """

    def accept_match(method: str, confidence: float) -> _MatchResult:
        return _MatchResult(Link(artist.id, person.key, method, confidence))

    def request_review(reason: str, is_namesake: bool = True) -> _MatchResult:
        match = AmbiguousMatch(artist.id, person.key, reason)
        return _MatchResult(match, is_namesake and has_same_name)

    is_consistent = _check_lifetime(artist, profile, person)
    has_same_life = all((profile.birth, profile.death)) and _has_same_life_dates(profile, person)
    if shared_ids := sorted(profile.ids.intersection(person.ids), reverse=True):
        if is_consistent is False and not has_same_life:
            return request_review(f"both have {shared_ids[0]}, but the life dates do not fit")
        return accept_match(shared_ids[0].partition(":")[0], 1.0)
    if is_consistent is False and not (has_same_life and has_same_name):
        if has_same_name:
            return request_review("the life dates do not fit", is_namesake=False)
        return None
    conflicting_schemes = _find_conflicting_schemes(profile.ids, person.ids)
    if conflicting_schemes and not (has_same_life and "wikidata" not in conflicting_schemes):
        return request_review(f"the {conflicting_schemes[0]} ids differ")
    if has_same_life:
        confidence = _SAME_LIFE_DATES_CONFIDENCE if has_same_name else _WEAK_EVIDENCE_CONFIDENCE
        return accept_match("name and life dates", confidence)
    if has_same_name and is_consistent:
        return accept_match("name and dates", _CONSISTENT_DATES_CONFIDENCE)
    if has_shared_work:
        return accept_match("name and a work", _WEAK_EVIDENCE_CONFIDENCE)
    if has_same_name and (person.own or _has_overlapping_career(artist, person)):
        return accept_match("name" if person.own else "name and dates", _WEAK_EVIDENCE_CONFIDENCE)
    return request_review(
        "no dates bear the name out" if has_same_name else "the names are only alike"
    )


def _is_plausible(
    index: CollectionIndex, artist: Subject, profile: _ArtistProfile, person: Record
) -> bool:
    """Check whether a reviewer could take `person`, who is not linked, for `artist`."""
    if not profile.ids.isdisjoint(person.ids):
        return True
    is_consistent = _check_lifetime(artist, profile, person)
    if index.find_candidate_artists(person).get(artist.id):
        return is_consistent is not False or _is_near_contemporary(artist, profile, person)
    has_overlapping_career = _has_overlapping_career(artist, person)
    if is_consistent is None and artist.dates and person.dates and not has_overlapping_career:
        return False
    comparator, artist_name = index.name_comparator, str(artist.name)
    for name in person.names:
        if comparator.is_organization(name) != comparator.is_organization(artist_name):
            continue
        if not comparator.is_similar(name, artist_name):
            continue
        if comparator.has_same_surname(name, artist_name):
            return True
        # What remains is a shortened name, as "Rembrandt" or "Diego Velázquez" is. A given name
        # alone is weak evidence, and one beside an initial ("D. Constantin") is a surname.
        words = min(map(comparator.tokenize_text, (name, artist_name)), key=len)
        if all(len(word) > 1 for word in words) and (
            len(words) > 1 or is_consistent or has_overlapping_career or person.own
        ):
            return True
    return False


def _is_near_contemporary(artist: Subject, profile: _ArtistProfile, person: Record) -> bool:
    """Check whether any date of `artist` is within `MAX_NAMESAKE_GAP_YEARS` of `person`'s life."""
    life_years = [year for year in (person.birth, person.death) if year]
    life = DateRange(min(life_years), max(life_years))
    known_years = (DateRange(year, year) for year in (profile.birth, profile.death) if year)
    return any(
        has_overlap(life, dates, MAX_NAMESAKE_GAP_YEARS) for dates in (*artist.dates, *known_years)
    )


def has_contradictory_lifetime(artist: Subject, person: Record) -> bool:
    """Check whether the life dates of `person` rule out the user's dates for `artist`."""
    return _check_lifetime(artist, _create_profile(artist), person) is False


def _has_same_life_dates(profile: _ArtistProfile, person: Record) -> bool:
    """Check whether both birth and death are known on both sides and agree within one year."""
    year_pairs = ((profile.birth, person.birth), (profile.death, person.death))
    return all(first and second and abs(first - second) <= 1 for first, second in year_pairs)


def _check_lifetime(artist: Subject, profile: _ArtistProfile, person: Record) -> bool | None:
    """Check whether the lifetime of `person` agrees with `profile` and contains `artist.dates`.

    Return None if there are too few dates to decide.
    """
    year_pairs = ((profile.birth, person.birth), (profile.death, person.death))
    differences = [abs(first - second) for first, second in year_pairs if first and second]
    if differences and max(differences) > MAX_LIFE_DATE_DIFFERENCE_YEARS:
        return False
    birth = person.birth or (person.death and person.death - MAX_LIFESPAN_YEARS)
    death = person.death or (person.birth and person.birth + MAX_LIFESPAN_YEARS)
    if not (birth and death and artist.dates):
        return True if differences and min(differences) <= 1 else None
    working_years = DateRange(birth + MIN_WORKING_AGE, death + MAX_POSTHUMOUS_YEARS)
    overlap_count = sum(has_overlap(working_years, dates) for dates in artist.dates)
    return overlap_count >= MIN_FRACTION_IN_LIFETIME * len(artist.dates)


def _has_overlapping_career(artist: Subject, person: Record) -> bool:
    """Compare the dates of works, for a source that has no life dates for `person`."""
    return any(
        person.dates and has_overlap(person.dates, dates, MAX_CAREER_GAP_YEARS)
        for dates in artist.dates
    )


def _find_conflicting_schemes(first_ids: Iterable[str], second_ids: Iterable[str]) -> list[str]:
    """Return which of "wikidata" and "ulan" occur in both of two disjoint identifier sets."""
    return sorted(find_shared_schemes(first_ids, second_ids) & {"wikidata", "ulan"}, reverse=True)


def _is_same_person(first: Record, second: Record) -> bool:
    """Check whether two records of one source describe one person, and so do not compete."""
    if set(first.ids) & set(second.ids):
        return True
    if not (first.uri.startswith(NAME_URI_PREFIX) or second.uri.startswith(NAME_URI_PREFIX)):
        return False
    year_pairs = ((first.birth, second.birth), (first.death, second.death))
    has_same_years = all(
        abs(first_year - second_year) <= 1
        for first_year, second_year in year_pairs
        if first_year and second_year
    )
    return has_same_years and not _find_conflicting_schemes(first.ids, second.ids)


def _is_competitor(result: _MatchResult, link: Link) -> bool:
    """Check whether `result` is strong enough to compete with `link`."""
    if isinstance(result.match, Link):
        return result.match.confidence >= min(link.confidence, _CONSISTENT_DATES_CONFIDENCE)
    return result.is_namesake and link.confidence < _SAME_LIFE_DATES_CONFIDENCE


def _resolve_competing_matches(
    results: dict[CandidatePair, _MatchResult],
    people_by_key: dict[RecordKey, Record],
    linked_pairs: set[CandidatePair],
) -> list[Link | AmbiguousMatch]:
    """Demote each name-based link that has a namesake in the source or in the collection.

    Pairs in `linked_pairs` are never demoted. An ambiguous match is dropped if its artist or its
    record is linked.
    """
    results_by_artist, results_by_record = defaultdict(list), defaultdict(list)
    for (artist_id, record_key), result in results.items():
        results_by_artist[artist_id].append(result)
        results_by_record[record_key].append(result)

    matches: list[Link | AmbiguousMatch] = []
    for pair, result in sorted(results.items()):
        artist_id, record_key = pair
        match = result.match
        if isinstance(match, Link) and match.confidence < 1 and pair not in linked_pairs:
            namesakes = [
                people_by_key[competitor.match.record_key]
                for competitor in results_by_artist[artist_id]
                if _is_competitor(competitor, match)
            ]
            if not all(_is_same_person(*people) for people in combinations(namesakes, 2)):
                match = AmbiguousMatch(*pair, "the source has several people of this name")
            elif (
                sum(
                    _is_competitor(competitor, match)
                    for competitor in results_by_record[record_key]
                )
                > 1
            ):
                match = AmbiguousMatch(*pair, "the collection has several artists of this name")
        matches.append(match)
    links = [match for match in matches if isinstance(match, Link)]
    linked_keys = {link.subject_id for link in links} | {link.record_key for link in links}
    return [
        match
        for match in matches
        if isinstance(match, Link) or linked_keys.isdisjoint((match.subject_id, match.record_key))
    ]
