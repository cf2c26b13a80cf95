import random

import pytest

from vasari.analytics.record_linkage.candidates import (
    MAX_INDISTINGUISHABLE_WORKS,
    CandidateCollector,
)
from vasari.analytics.record_linkage.collection_index import CollectionIndex
from vasari.analytics.record_linkage.resolution import resolve_links
from vasari.ingest.museums.builders import build_maker, build_person, build_work
from vasari.ingest.names.comparator import ArtistNameComparator
from vasari.records.catalogue import DateRange
from vasari.records.links import Subject
from vasari.records.museums import Relation


def make_artist(name="Aleida Brink", *, subject_id="a", years=(1640, 1650), ids=(), **facts):
    dates = tuple(DateRange(year, year) for year in years)
    return Subject("person", subject_id, name, frozenset(ids), dates, facts=facts)


def make_work(title, year=1640, *, subject_id="w", ids=(), autograph=True, **facts):
    dates = (DateRange(year, year),) if year else ()
    return Subject("work", subject_id, title, frozenset(ids), dates, {"a": autograph}, facts)


def make_person_record(name="Aleida Brink", life="1610-1672", *, source="met", uri="p", **fields):
    return build_person(source, [name], uri=uri, life=life, **fields)


def make_work_record(
    title, year=1640, *, uri="o", source="met", maker=None, qualifier=None, **fields
):
    makers = [build_maker(maker or make_person_record(source=source), None, qualifier)]
    return build_work(source, uri, [title], begin=year, end=year, makers=makers, **fields)


def resolve_records(subjects, records, decisions=None):
    index = CollectionIndex(subjects, ArtistNameComparator())
    collector = CandidateCollector(index, {})
    for record in records:
        collector.add_record(record)
    return resolve_links(index, collector.records, decisions or {})


def get_subject_matches(subjects, records, subject_id, decisions=None):
    result = resolve_records(subjects, records, decisions)
    links = {
        link.record_key[1]: link.method for link in result.links if link.subject_id == subject_id
    }
    return links, {
        match.record_key[1]: match.reason
        for match in result.ambiguous_matches
        if match.subject_id == subject_id
    }


@pytest.mark.parametrize(
    ("subject", "record", "method"),
    [
        (make_artist(), make_person_record("Brink, Aleïda"), "name and dates"),
        (make_artist("Vasily Brink"), make_person_record("Wassily Brink"), "name and dates"),
        (
            make_artist(ids=["ulan:1"]),
            make_person_record("La Bella Olandese", ids=["ulan:1"]),
            "ulan",
        ),
        (
            make_artist("Aleida", birth=1610, death=1672),
            make_person_record(),
            "name and life dates",
        ),
        (make_artist(), make_person_record(life="active 1635-1660"), "name and dates"),
        (
            make_artist(ids=["wikidata:Q1", "ulan:1"]),
            make_person_record(ids=["wikidata:Q1", "ulan:2"]),
            "wikidata",
        ),
    ],
)
def test_resolve_links_accepts_artist_with_strong_evidence(subject, record, method):
    assert get_subject_matches([subject], [record], "a") == ({"p": method}, {})


@pytest.mark.parametrize(
    ("subject", "record", "reason"),
    [
        (make_artist("Brink"), make_person_record(), "only alike"),
        (make_artist("Aleida Brink the Elder"), make_person_record(), "only alike"),
        (make_artist(), make_person_record(life=None), "no dates"),
        (make_artist(), make_person_record(life="1740-1802"), "do not fit"),
        (make_artist(birth=1590), make_person_record(), "do not fit"),
        (
            make_artist(ids=["ulan:1"]),
            make_person_record(life="1740-1802", ids=["ulan:1"]),
            "both have ulan:1",
        ),
        (
            make_artist(ids=["wikidata:Q1"]),
            make_person_record(ids=["wikidata:Q2"]),
            "wikidata ids differ",
        ),
        (
            make_artist(),
            build_person("ulan", ["Meer, A.", "Aleida Brink"], uri="p", birth=1610),
            "alike",
        ),
    ],
)
def test_resolve_links_sends_uncertain_artist_to_review(subject, record, reason):
    links, ambiguous = get_subject_matches([subject], [record], "a")
    assert not links
    assert reason in ambiguous["p"]


@pytest.mark.parametrize(
    "record",
    [
        make_person_record("Aleida Brink the Younger"),
        make_person_record("Studio of Aleida Brink the Elder", ids=["ulan:1"]),
        make_work_record("Bay", maker=make_person_record(ids=["ulan:1"]), qualifier="follower of"),
    ],
)
def test_resolve_links_ignores_relative_studio_and_follower(record):
    subject = make_artist("Aleida Brink the Elder", ids=["ulan:1"], birth=1610, death=1672)
    assert get_subject_matches([subject], [record], "a") == ({}, {})


def test_resolve_links_separates_namesakes_only_by_dates():
    later, contemporary = (
        make_person_record(life="1740-1802", uri="q"),
        make_person_record(life="1615-1690", uri="q"),
    )
    assert get_subject_matches([make_artist()], [make_person_record(), later], "a") == (
        {"p": "name and dates"},
        {},
    )
    links, ambiguous = get_subject_matches(
        [make_artist()], [make_person_record(), contemporary], "a"
    )
    assert (links, set(ambiguous)) == ({}, {"p", "q"})
    links, ambiguous = get_subject_matches(
        [make_artist(), make_artist(subject_id="b")], [make_person_record()], "a"
    )
    assert (links, ambiguous) == ({}, {"p": "the collection has several artists of this name"})


def test_resolve_links_confirms_short_name_by_shared_work():
    result = resolve_records(
        [make_artist("Aleida"), make_work("Herring Seller")],
        [make_work_record("The Herring Seller")],
    )
    assert [link.method for link in result.links] == ["name and a work", "title, maker and date"]


@pytest.mark.parametrize(
    ("subject", "record", "reason"),
    [
        (make_work("Portrait of a Man"), make_work_record("Portrait of a Man"), "common"),
        (make_work("Herring Seller"), make_work_record("Herring Seller", 1646), "dates differ"),
        (make_work("Herring Seller", None), make_work_record("Herring Seller"), "undated"),
        (make_work("Herring Seller"), make_work_record("Herring Seller (study)"), "only alike"),
        (
            make_work("Herring Seller"),
            make_work_record("Herring Seller", qualifier="after"),
            "own hand",
        ),
        (
            make_work("Herring Seller", autograph=False),
            make_work_record("Herring Seller"),
            "own hand",
        ),
        (make_work("Herring Seller"), build_work("met", "o", ["Herring Seller"]), "no maker"),
        (
            make_work("Herring Seller", institution="Louvre"),
            make_work_record("Herring Seller", institution="Metropolitan Museum of Art"),
            "another institution",
        ),
        (
            make_work("Herring Seller", ids=["accession:1"]),
            make_work_record("Herring Seller", ids=["accession:2"]),
            "numbers",
        ),
        (
            make_work("Herring Seller", ids=["accession:1"]),
            make_work_record(
                "Vase", maker=make_person_record("Joris Veen", uri="v"), ids=["accession:1"]
            ),
            "only the accession number",
        ),
    ],
)
def test_resolve_links_sends_uncertain_work_to_review(subject, record, reason):
    links, ambiguous = get_subject_matches(
        [make_artist(), subject], [make_person_record(), record], "w"
    )
    assert not links
    assert reason in ambiguous["o"]


def test_resolve_links_ignores_other_artists_work_and_bare_object_id():
    other_artists_work = make_work_record("Herring Seller", maker=make_person_record("Joris Veen"))
    same_object_id = make_work_record("Vase", 1660, uri="n", ids=["object:7"])
    subject = make_work("Herring Seller", ids=["object:7"])
    assert get_subject_matches(
        [make_artist(), subject], [other_artists_work, same_object_id], "w"
    ) == ({}, {})


def test_resolve_links_matches_untitled_works_only_by_identifier():
    works = [make_work("Untitled", subject_id=f"w{index}") for index in range(20)]
    works[0] = make_work("Untitled", subject_id="w0", ids=["accession:nm 3"])
    records = [
        make_work_record("Untitled", uri=f"o{index}", ids=[f"accession:NM{index}"])
        for index in range(20)
    ]
    result = resolve_records([make_artist(), *works], records)
    assert [(link.subject_id, link.record_key[1]) for link in result.links] == [
        ("a", "p"),
        ("w0", "o3"),
    ]
    assert len(result.ambiguous_matches) == 19 * 19


def test_collector_limits_indistinguishable_works():
    records = [make_work_record("Blank", uri=f"o{index}") for index in range(500)]
    assert (
        len(resolve_records([make_artist(), make_work("Blank")], records).ambiguous_matches)
        == MAX_INDISTINGUISHABLE_WORKS
    )


def test_resolve_links_sends_work_of_two_institutions_to_review():
    records = [
        make_work_record("Herring Seller", institution="Metropolitan Museum of Art"),
        make_work_record(
            "Herring Seller", source="moma", uri="m", institution="Museum of Modern Art"
        ),
    ]
    links, ambiguous = get_subject_matches(
        [make_artist(), make_work("Herring Seller")], records, "w"
    )
    assert (links, set(ambiguous)) == ({}, {"o", "m"})


def test_resolve_links_applies_review_decisions():
    subjects = [make_artist(), make_work("Herring Seller"), make_work("Untitled", subject_id="u")]
    records = [
        make_work_record("Herring Seller"),
        make_work_record("Untitled", uri="x"),
        make_work_record("Untitled", uri="y"),
    ]
    decisions = {("w", ("met", "o")): False, ("u", ("met", "y")): True}
    assert get_subject_matches(subjects, records, "w", decisions) == ({}, {})
    assert get_subject_matches(subjects, records, "u", decisions) == ({"y": "review"}, {})


def test_resolve_links_retains_user_values_and_lists_conflicts():
    subject = make_work("Skaters", ids=["accession:1"], medium="oil on oak", size="30 x 40 cm")
    record = make_work_record(
        "Skaters", 1660, ids=["accession:1"], qualifier="follower of",
        medium="Oil on canvas", size="30 × 40 cm", rights="CC0",
    )  # fmt: skip
    result = resolve_records([make_artist(), subject], [record])
    assert {
        fact: value for fact, value in result.added_facts["w"].items() if "accession" not in fact
    } == {
        "rights": "CC0",
        "rights_source": "met",
    }
    assert {
        (conflict.fact, conflict.retained_value, conflict.rejected_value)
        for conflict in result.conflicts
    } == {
        ("medium", "oil on oak", "Oil on canvas"),
        ("date", "1640", "1660"),
        ("artist", "Aleida Brink", "follower of Aleida Brink"),
    }


def test_resolve_links_deduplicates_relations_and_ignores_record_order():
    def make_wikidata_person(name, life, entity_id, *relations):
        ids = [f"wikidata:{entity_id}"]
        return make_person_record(
            name, life, source="wikidata", uri=entity_id, ids=ids, relations=relations
        )

    records = [
        make_wikidata_person(
            "Aleida Brink",
            "1610-1672",
            "Q1",
            Relation("TAUGHT", make_wikidata_person(None, None, "Q2")),
        ),
        make_wikidata_person(
            "Joris Veen",
            "1630-1690",
            "Q2",
            Relation("TAUGHT", make_wikidata_person(None, None, "Q1"), True),
        ),
        make_person_record(life="1611-1672", ids=["wikidata:Q1"]),
        make_work_record(
            "Herring Seller", maker=make_person_record(life="1611-1672", ids=["wikidata:Q1"])
        ),
    ]
    subjects = [
        make_artist(),
        make_artist("Joris Veen", subject_id="v", years=[1665]),
        make_work("Herring Seller"),
    ]
    result = resolve_records(subjects, records)
    assert [
        (edge.type, edge.from_artist_id, edge.to_artist_id) for edge in result.documented_relations
    ] == [("TAUGHT", "a", "v")]
    assert (result.added_facts["a"]["birth"], result.added_facts["a"]["birth_source"]) == (
        1610,
        "wikidata",
    )
    assert [(conflict.fact, conflict.rejected_source) for conflict in result.conflicts] == [
        ("birth", "met")
    ]
    for seed in range(5):
        assert (
            resolve_records(subjects, random.Random(seed).sample(records, len(records))) == result
        )
