import random

import pandas as pd
import pytest

from tests.shared import SHARED, needs_shared
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.identity import resolve_artists
from vasari.records.catalogue import Artist, Credit


def parse_credit(text):
    """Parse `text` of the form "NAME" or "NAME @LIFE_DATES"."""
    name, _, life = text.partition(" @")
    return parse_credits(name, life=life)[0]


def resolve_ids(*texts, overrides={}):  # noqa: B006
    parsed_credits = [parse_credit(text) for text in texts]
    artists = resolve_artists(parsed_credits, overrides)
    return [artists[credit].id for credit in parsed_credits]


SAME_PERSON = [
    ("Vincent van Gogh", "Gogh, Vincent van", "van Gogh, Vincent", "van Gogh Vincent",
     "VINCENT VAN GOGH"),
    ("Paul Cézanne", "Paul Cézanne (French)", "Paul Cezanne @1839-1906"),
    ("Albrecht Dürer", "Albrecht Duerer", "Durer, Albrecht"),
    ("Sir Joshua Reynolds", "Reynolds, Joshua, Sir", "Joshua Reynolds PRA"),
    ("Lucas Cranach the Elder", "Lucas Cranach d. Ä.", "Cranach, Lucas (I)", "Lucas I Cranach"),
    ("Georgia O'Keeffe", "Georgia O’Keeffe", "Georgia O Keeffe"),
    ("Ilya Repin @1844-1930", "Repin, Ilja Efimovich @Russian, 1844 - 1930"),
    ("J. M. W. Turner @1775-1851", "Joseph Mallord William Turner @1775–1851"),
    ("Katsushika Hokusai @1760-1849", "Hokusai Katsushika @1760-1849", "Hokusai @1760-1849"),
    ("Frans Hals @1582-1666", "Follower of Frans Hals @Dutch, 19th century"),
]  # fmt: skip
DIFFERENT_PEOPLE = [
    ("Pieter Bruegel the Elder", "Pieter Bruegel the Younger", "Pieter Bruegel"),
    ("David Teniers II @1610-1690", "David Teniers III @1610-1690"),
    ("Anna Berg @1801-1860", "Anna Berg @1901-1960", "Anna Berg"),
    ("Otto Lind @born 1934", "Otto Lind @born 1938", "Otto Lind @active c. 1850"),
    ("Raphael Soyer @born 1899", "Moses Soyer @born 1899"),
    ("John Moor @1900-1970", "James Moor @1900-1970", "Jane Moor @1900-1970"),
    ("Claude Monet", "Claude Manet", "Monet"),
    ("Rembrandt @1606-1669", "Rembrandt Peale @1778-1860"),
    ("Jane and Louise Wilson @born 1967", "Jane Wilson @born 1967"),
    ("J. Moor @born 1950", "John Moor @born 1950", "Jane Moor @born 1950"),
    ("John Henry @born 1943", "John Henry Moor @born 1943"),
    ("Jan Bos (Utrecht) @1600-1650", "Dirk Vos (Utrecht) @1600-1650"),
    ("Hans Bauer", "Hans Baur"),
    ("Paul Henry", "Henry Paul"),
    ("Pseudo Jan Wellens @1480-1527", "Jan Wellens @1480-1527"),
    ("Ruth Elder", "Ruth Younger", "Ruth I"),
    ("王维", "王伟"),
    ("Master of the Rosary @active 1480-1500", "Master of the Rosary Legend @active 1480-1500"),
]


@pytest.mark.parametrize("texts", SAME_PERSON, ids=lambda texts: texts[0])
def test_resolve_artists_merges_spellings_of_one_person(texts):
    assert len(set(resolve_ids(*texts))) == 1


@pytest.mark.parametrize("texts", DIFFERENT_PEOPLE, ids=lambda texts: texts[0])
def test_resolve_artists_separates_different_people(texts):
    assert len(set(resolve_ids(*texts))) == len(texts)


def test_resolve_artists_uses_most_frequent_spelling_as_name():
    rare, common = Credit("Paul Cézanne", "1839-1906"), Credit("Cezanne, Paul")
    artists = resolve_artists([rare, common, common, Credit("Unknown"), Credit("French")])
    artist = Artist("paul-cezanne", "Cezanne, Paul", 1839, 1906)
    assert artists == {rare: artist, common: artist}


def test_resolve_artists_appends_birth_year_to_namesake_ids():
    assert resolve_ids(*DIFFERENT_PEOPLE[2]) == ["anna-berg-1801", "anna-berg-1901", "anna-berg"]


def test_resolve_artists_is_independent_of_order():
    parsed_credits = [
        parse_credit(text) for texts in SAME_PERSON + DIFFERENT_PEOPLE for text in texts
    ]
    expected = resolve_artists(parsed_credits)
    for seed in range(5):
        random.Random(seed).shuffle(parsed_credits)
        assert resolve_artists(parsed_credits) == expected


def test_resolve_artists_applies_merge_and_split_overrides():
    merged = resolve_ids("Tiziano @1477-1576", "Titian @1490-1576", overrides={"Tiziano": "Titian"})
    assert merged == ["titian", "titian"]
    split = resolve_ids(
        "Jan Müller", "Jan Muller", "Muller, Jan", overrides={"Jan Müller": "Jan Müller"}
    )
    assert split[0] != split[1] == split[2]
    assert resolve_ids("A", "B", "C", overrides={"A": "B", "B": "C", "C": "A"}) == ["a"] * 3


@needs_shared
def test_resolve_artists_agreement_with_authority_ids():
    table = pd.read_csv(SHARED / "museum/artists.csv", dtype=str, keep_default_na=False)
    table = table.query("stratum != 'conflict' and qualifier == ''")
    table = table.assign(id=resolve_ids(*(table.name + " @" + table.life)))

    def count_pairs(*keys):
        sizes = table.groupby(list(keys)).size()
        return (sizes * (sizes - 1)).sum()

    precision, recall = (
        count_pairs("id", "cluster") / count_pairs(key) for key in ("id", "cluster")
    )
    print(f"precision {precision:.3f}, recall {recall:.3f}")
    assert precision >= 0.99
    assert recall >= 0.85
