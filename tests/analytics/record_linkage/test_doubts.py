"""Which pairs go to review, and whom a qualified credit denotes."""

import pytest

from tests.analytics.record_linkage.test_resolution import (
    get_subject_matches,
    make_artist,
    make_person_record,
    make_work,
    make_work_record,
)
from vasari.analytics.record_linkage.collection_index import CollectionIndex
from vasari.analytics.record_linkage.credit_resolution import CreditResolver
from vasari.analytics.record_linkage.resolution import resolve_links
from vasari.ingest.museums.builders import build_maker, build_work
from vasari.ingest.names.comparator import ArtistNameComparator


@pytest.mark.parametrize(
    ("facts", "fields", "reason"),
    [
        ({"medium": "oil on canvas"}, {"medium": "Lithograph on paper"}, "the media differ"),
        ({"medium": "Öl auf Holz"}, {"medium": "Oil on canvas"}, "the media differ"),
        ({"medium": "etching"}, {"medium": "Woodcut"}, "the media differ"),
        ({"size": "127 x 196 cm"}, {"size": "image: 410 x 508 mm"}, "the sizes differ"),
        ({"size": "127 x 196"}, {"size": "20 x 24 in."}, "the sizes differ"),
        ({}, {"medium": "Etching and ink on paper"}, "the record is a print"),
        ({"medium": "print"}, {}, "the work is a print"),
        ({"medium": "print"}, {"medium": "Etching, coloured with watercolour"}, None),
        ({"medium": "tempera on panel"}, {"medium": "Oil on oak"}, None),
        ({"medium": "oil on marble"}, {"medium": "Oil paint"}, None),
        ({}, {"medium": "Oil and silkscreen ink on canvas"}, None),
        ({"size": "73,5 cm × 92 cm"}, {"size": "36 1/4 x 28¾ in."}, None),
        ({"size": "large"}, {"size": "10 x 12 cm"}, None),
    ],
)
def test_title_match_requires_compatible_medium_and_size(facts, fields, reason):
    subjects = [make_artist(), make_work("Herring Seller", **facts)]
    links, doubts = get_subject_matches(
        subjects, [make_work_record("Herring Seller", **fields)], "w"
    )
    assert list(links) == ([] if reason else ["o"])
    assert doubts.get("o", "").startswith(reason or "")
    assert bool(doubts) == bool(reason)


@pytest.mark.parametrize(
    ("title", "record"),
    [
        ("Herring Seller", make_work_record("Herring Seller (reversed)", medium="Etching")),
        ("Untitled (Red)", make_work_record("Untitled", 1642)),
        ("Spring", build_work("met", "o", ["Spring"])),
    ],
)
def test_implausible_work_is_not_reviewed(title, record):
    subjects = [make_artist(), make_work(title, medium="oil")]
    assert get_subject_matches(subjects, [record], "w") == ({}, {})


@pytest.mark.parametrize(
    ("artist_name", "name", "life", "is_reviewed"),
    [
        ("Aleida", "Aleida Stone Architects", None, False),
        ("Aleida", "Aleida Stone", None, False),
        ("Aleida", "Aleida Brink", "1610-1672", True),
        ("Aleida Brink", "D. Aleyda", "1610-1672", False),
        ("Aleida Brink", "Aleida", "1610-1672", True),
        ("Aleida Brink", "A. Brink", None, True),
        ("Aleida Brink", "A. Brink", "active 1900-1930", False),
        ("Aleida Brink", "Aleida Brink Press", None, False),
        ("Aleida Brink", "Aleida Brink", "1910-1972", False),
    ],
)
def test_only_plausible_artists_are_reviewed(artist_name, name, life, is_reviewed):
    record = make_person_record(name, life)
    links, doubts = get_subject_matches([make_artist(artist_name)], [record], "a")
    assert (links, bool(doubts)) == ({}, is_reviewed)


@pytest.mark.parametrize(
    ("master", "is_accepted", "expected"),
    [
        (make_person_record(), True, ["a"]),
        (make_person_record(), False, []),
        (make_person_record(life=None, uri="q"), True, ["a"]),
        (make_person_record(life=None, uri="q"), False, []),
        (make_person_record(life="1810-1872", uri="q"), True, []),
        (make_person_record("La Bella", uri="q", ids=["ulan:1"]), True, ["a"]),
        (make_person_record(source="tate"), False, ["a"]),
        (make_person_record("A. Brink", source="tate"), True, []),
    ],
)
def test_resolve_credit_finds_master_of_follower(master, is_accepted, expected):
    index = CollectionIndex([make_artist()], ArtistNameComparator())
    person = make_person_record(ids=["ulan:1"])
    records = {person.key: person}
    links = resolve_links(index, records, {("a", person.key): is_accepted}).links
    resolver = CreditResolver(index, records, links)
    assert resolver.resolve_credit(build_maker(master, None, "follower of")) == expected
