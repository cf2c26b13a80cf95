"""Resolve candidate records into links, added facts, documented relations and conflicts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from vasari.analytics.record_linkage.artist_matching import match_artists
from vasari.analytics.record_linkage.collection_index import CollectionIndex, normalize_identifier
from vasari.analytics.record_linkage.date_ranges import format_year_range, has_overlap
from vasari.analytics.record_linkage.precedence import get_precedence_key
from vasari.analytics.record_linkage.work_matching import (
    DATE_TOLERANCE_YEARS,
    WorkMatcher,
    find_shared_work_pairs,
    is_same_institution,
)
from vasari.records.catalogue import Value
from vasari.records.links import (
    AddedFacts,
    CandidatePair,
    Conflict,
    DocumentedRelation,
    Link,
    LinkageResult,
    RecordKey,
    ReviewDecisions,
    Subject,
)
from vasari.records.museums import Record

USER_SOURCE = "your catalogue"
"""The source name under which conflicts list a value that the user supplied."""

_FACT_BY_SCHEME = {
    "accession": "accession_number",
    **{scheme: f"{scheme}_id" for scheme in ("wikidata", "ulan", "viaf", "rkd", "wikiart")},
}
_FREE_TEXT_FACTS = ("medium", "size", "rights")
"""Sources rarely phrase these identically, so only a difference from the user's is a conflict."""


def resolve_links(
    index: CollectionIndex, records: Mapping[RecordKey, Record], decisions: ReviewDecisions
) -> LinkageResult:
    """Match `records` to the stored works and artists, and derive what the links add.

    Parameters
    ----------
    index : CollectionIndex
        The stored works and artists.
    records : mapping of RecordKey to Record
        The candidate records of all sources. Their order does not affect the result.
    decisions : ReviewDecisions
        The user's decisions. Those that refer to a missing subject or record are ignored.

    Returns
    -------
    LinkageResult
        Its lists of links and ambiguous matches have the artists first, then the works.
    """
    sorted_records = [records[record_key] for record_key in sorted(records)]
    works = [record for record in sorted_records if record.kind == "work"]
    people = [record for record in sorted_records if record.kind == "person"]
    decisions = filter_valid_decisions(decisions, index, records)
    artist_links, ambiguous_artists = match_artists(
        index, people, decisions, find_shared_work_pairs(index, works)
    )
    matcher = WorkMatcher(index, works, [*artist_links, *ambiguous_artists], decisions)
    work_links, ambiguous_works = matcher.match_works()
    records_by_subject = defaultdict(list)
    for link in artist_links + work_links:
        records_by_subject[link.subject_id].append(records[link.record_key])
    added_facts, conflicts = {}, []
    for subject_id, linked_records in records_by_subject.items():
        linked_records.sort(key=get_precedence_key)
        added_facts[subject_id], fact_conflicts = _merge_facts(
            index, index.subjects[subject_id], linked_records
        )
        conflicts += fact_conflicts
    for link in work_links:
        conflicts += _find_date_and_artist_conflicts(
            matcher, index.subjects[link.subject_id], records[link.record_key]
        )
    return LinkageResult(
        artist_links + work_links,
        ambiguous_artists + ambiguous_works,
        added_facts,
        _collect_documented_relations(artist_links, records),
        list(dict.fromkeys(conflicts)),
    )


def filter_valid_decisions(
    decisions: ReviewDecisions, index: CollectionIndex, records: Mapping[RecordKey, Record]
) -> dict[CandidatePair, bool]:
    """Return the `decisions` whose subject is in `index` and whose record is in `records`."""
    return {
        (subject_id, record_key): is_match
        for (subject_id, record_key), is_match in decisions.items()
        if subject_id in index.subjects and record_key in records
    }


def collect_linked_ids(
    links: Sequence[Link], records: Mapping[RecordKey, Record]
) -> dict[str, set[str]]:
    """Map each normalized identifier of the linked `records`, except object ids, to its sources."""
    sources_by_id = defaultdict(set)
    for link in links:
        for identifier in records[link.record_key].ids:
            if not identifier.startswith("object:"):
                sources_by_id[normalize_identifier(identifier)].add(link.source)
    return dict(sources_by_id)


def _extract_facts(record: Record) -> dict[str, Value]:
    """Return the node properties that a link to `record` can add."""
    properties: dict[str, Value | None] = {
        "birth": record.birth,
        "death": record.death,
        "nationality": record.nationality,
        "institution": record.institution,
        "medium": record.medium,
        "size": record.size,
        "rights": record.rights,
    }
    facts = {fact: value for fact, value in properties.items() if value is not None}
    for scheme, _, id_value in (identifier.partition(":") for identifier in record.ids):
        if scheme in _FACT_BY_SCHEME:
            facts.setdefault(_FACT_BY_SCHEME[scheme], id_value)
    return facts


def _merge_facts(
    index: CollectionIndex, subject: Subject, records: list[Record]
) -> tuple[AddedFacts, list[Conflict]]:
    """Return the facts that `records`, in order of precedence, add to `subject`, and conflicts."""
    retained_facts = {fact: (value, USER_SOURCE) for fact, value in subject.facts.items()}
    added_facts: AddedFacts = {}
    conflicts = []
    for record in records:
        for fact, value in _extract_facts(record).items():
            if fact not in retained_facts:
                retained_facts[fact] = value, record.source
                added_facts |= {fact: value, f"{fact}_source": record.source}
                continue
            retained_value, retained_source = retained_facts[fact]
            is_comparable = retained_source == USER_SOURCE or fact not in _FREE_TEXT_FACTS
            if is_comparable and not _is_equivalent_value(index, fact, retained_value, value):
                conflicts.append(
                    Conflict(
                        subject.id,
                        fact,
                        retained_value=str(retained_value),
                        retained_source=retained_source,
                        rejected_value=str(value),
                        rejected_source=record.source,
                    )
                )
    # An artist may have worked in many places, so sources add to each other and cannot conflict.
    if places := sorted({place for record in records for place in record.places}):
        sources = dict.fromkeys(record.source for record in records if record.places)
        added_facts |= {"places": places, "places_source": "; ".join(sources)}
    return added_facts, conflicts


def _is_equivalent_value(index: CollectionIndex, fact: str, first: Value, second: Value) -> bool:
    """Compare two values of `fact`, ignoring case, accents, spacing and punctuation."""
    if fact == "institution":
        return is_same_institution(index, str(first), str(second))
    if fact == "nationality":  # "American, born Russia" equals "American"
        first, second = (str(value).partition(",")[0] for value in (first, second))
    first_text, second_text = (
        "".join(index.name_comparator.tokenize_text(str(value).replace("×", "x")))
        for value in (first, second)
    )
    return first_text == second_text


def _find_date_and_artist_conflicts(
    matcher: WorkMatcher, work: Subject, record: Record
) -> Iterator[Conflict]:
    """Yield a conflict if `record` dates or attributes `work` differently. Links change neither."""
    if (
        work.dates
        and record.dates
        and not has_overlap(work.dates[0], record.dates, DATE_TOLERANCE_YEARS)
    ):
        work_years, record_years = format_year_range(work.dates[0]), format_year_range(record.dates)
        yield Conflict(work.id, "date", work_years, USER_SOURCE, record_years, record.source)
    named_makers = [maker for maker in record.makers if maker.person.name]
    has_same_credit = any(
        maker.autograph == work.makers[artist_id]
        for artist_id, maker, _ in matcher.find_shared_makers(work, record)
    )
    if work.makers and named_makers and not has_same_credit:
        work_credit = "; ".join(
            f"{matcher.index.subjects[artist_id].name}{'' if is_autograph else ' (not autograph)'}"
            for artist_id, is_autograph in work.makers.items()
        )
        record_credit = "; ".join(
            f"{maker.qualifier or ''} {maker.person.name}".strip() for maker in named_makers
        )
        yield Conflict(work.id, "artist", work_credit, USER_SOURCE, record_credit, record.source)


def _collect_documented_relations(
    artist_links: Sequence[Link], records: Mapping[RecordKey, Record]
) -> list[DocumentedRelation]:
    """Return one edge per relation and source, even if the source states it for both people."""
    artists_by_record = defaultdict(list)
    for link in artist_links:
        artists_by_record[link.record_key].append(link.subject_id)
    citations_by_edge = defaultdict(set)
    for link in artist_links:
        artist_id = link.subject_id
        for relation in records[link.record_key].relations:
            for other_id in set(artists_by_record.get(relation.other.key, ())) - {artist_id}:
                ends = (other_id, artist_id) if relation.inverse else (artist_id, other_id)
                citations_by_edge[relation.type, *ends, link.source].add(relation.citation or "")
    return sorted(
        DocumentedRelation(*edge, "; ".join(sorted(citations - {""})))
        for edge, citations in citations_by_edge.items()
    )
