import pytest

from tests.museums import (
    get_maker_credits,
    get_year_range,
    make_entity,
    make_statement,
    make_time_value,
    write_and_read_records,
)
from vasari.errors import CatalogueError

BRINK = {"id": "http://vocab.getty.edu/ulan/500900001", "type": "Person", "_label": "Aleida Brink"}


def make_aat_terms(term_id):
    return [{"id": f"http://vocab.getty.edu/aat/{term_id}"}]


def make_linked_art_object(**production):
    return {
        "@context": "https://linked.art/ns/v1/linked-art.json",
        "id": "https://data.museum.example/object/1",
        "type": "HumanMadeObject",
        "identified_by": [
            {"type": "Name", "content": "Schaatsers"},
            {"type": "Name", "content": "Skaters", "language": make_aat_terms(300388277)},
            {"type": "Identifier", "content": "SK-1", "classified_as": make_aat_terms(300312355)},
        ],
        "equivalent": ["http://www.wikidata.org/entity/Q77"],
        "referred_to_by": [
            {"content": "<i>oil</i> on oak", "classified_as": make_aat_terms(300435429)}
        ],
        "produced_by": production,
    }


def test_linked_art_reads_titles_ids_and_maker_of_production_part(tmp_path):
    [work] = write_and_read_records(
        tmp_path, make_linked_art_object(part=[{"carried_out_by": [BRINK]}])
    )
    assert (work.source, work.names) == ("museum.example", ("Skaters", "Schaatsers"))
    assert (work.ids, work.medium) == (("accession:SK-1", "wikidata:Q77"), "oil on oak")
    assert work.makers[0].person.ids == ("ulan:500900001",)


@pytest.mark.parametrize(
    ("end", "expected_last_year"),
    [("1646-01-01T00:00:00", 1645), ("1646-12-31T23:59:59Z", 1646), ("1645-01-01T00:00:00", 1645)],
)
def test_linked_art_treats_start_of_year_as_exclusive_end(tmp_path, end, expected_last_year):
    span = {"begin_of_the_begin": "1645-01-01T00:00:00", "end_of_the_end": end}
    assert get_year_range(
        write_and_read_records(tmp_path, make_linked_art_object(timespan=span))[0]
    ) == (1645, expected_last_year)


@pytest.mark.parametrize(
    "production",
    [
        {"carried_out_by": [{"type": "Group", "formed_by": {"influenced_by": [BRINK]}}]},
        {"carried_out_by": [{"type": "Group", "_label": "Studio of Aleida Brink"}]},
        {"influenced_by": [BRINK]},
        {"attributed_by": [{"classified_as": make_aat_terms(300404270), "assigned": [BRINK]}]},
    ],
)
def test_linked_art_marks_studio_and_former_attribution_as_not_autograph(tmp_path, production):
    [(name, _, autograph)] = get_maker_credits(
        write_and_read_records(tmp_path, make_linked_art_object(**production))[0]
    )
    assert (name, autograph) == ("Aleida Brink", False)


def test_iiif_versions_2_and_3_give_equal_records(tmp_path):
    pairs = {"Artist / Maker": "Aleida Brink, Dutch, 1610 - 1672", "Date": "<b>1645</b>"}
    manifest_v2 = {
        "@id": "https://museum.example/1",
        "@type": "sc:Manifest",
        "label": [
            {"@value": "Schaatsers", "@language": "nl"},
            {"@value": "Skaters", "@language": "en"},
        ],
        "metadata": [{"label": label, "value": value} for label, value in pairs.items()],
        "sequences": [{"canvases": [{"images": [{"resource": {"@id": "https://i.example/a"}}]}]}],
    }
    manifest_v3 = {
        "id": "https://museum.example/1",
        "type": "Manifest",
        "label": {"nl": ["Schaatsers"], "en": ["Skaters"]},
        "metadata": [
            {"label": {"none": [label]}, "value": {"none": [value]}}
            for label, value in pairs.items()
        ],
        "items": [{"items": [{"items": [{"body": {"id": "https://i.example/a"}}]}]}],
    }
    [work] = write_and_read_records(tmp_path, manifest_v2)
    assert [work] == write_and_read_records(tmp_path, manifest_v3)
    assert (work.name, get_year_range(work), work.images) == (
        "Skaters",
        (1645, 1645),
        ("https://i.example/a",),
    )
    assert (work.makers[0].person.name, work.makers[0].person.birth) == ("Aleida Brink", 1610)


def test_iiif_reads_dated_canvases_as_separate_works(tmp_path):
    canvases = [
        {"id": f"c{year}", "label": f"Ferry {year}", "metadata": [{"label": "Date", "value": year}]}
        for year in ("1660", "1670")
    ]
    manifest = {"id": "m", "type": "Manifest", "label": "Highlights", "items": canvases}
    assert [get_year_range(work) for work in write_and_read_records(tmp_path, manifest)] == [
        (1660, 1660),
        (1670, 1670),
    ]


def test_iiif_rejects_collection_without_embedded_manifests(tmp_path):
    with pytest.raises(CatalogueError, match="URLs of manifests"):
        write_and_read_records(
            tmp_path, {"type": "Collection", "label": "All", "items": [{"type": "Manifest"}]}
        )


def test_wikidata_reads_person_with_relation_directions(tmp_path):
    deprecated_birth = make_statement(make_time_value(1500), rank="deprecated")
    person = make_entity(
        "Q9003", "Joris Veen", P31="Q5", P569=[deprecated_birth, make_time_value(1630)],
        P570=make_time_value(1700, 7), P245="500900003", P1066="Q9001", P802="Q9004", P737="Q9005",
    )  # fmt: skip
    [record] = write_and_read_records(tmp_path, {"entities": {"Q9003": person}})
    assert (record.name, record.birth, record.death) == ("Joris Veen", 1630, None)
    assert record.ids == ("wikidata:Q9003", "ulan:500900003")
    assert {
        (relation.type, relation.inverse, *relation.other.ids) for relation in record.relations
    } == {
        ("TAUGHT", True, "wikidata:Q9001"),
        ("TAUGHT", False, "wikidata:Q9004"),
        ("INFLUENCED", True, "wikidata:Q9005"),
    }


@pytest.mark.parametrize(
    ("inception", "expected"),
    [
        (make_time_value(1653), (1653, 1653)),
        (make_time_value(1653, 8), (1650, 1659)),
        (make_time_value(1700, 7), (1601, 1700)),
    ],
)
def test_wikidata_reads_workshop_credit_and_date_precision(tmp_path, inception, expected):
    workshop = {"P1774": [{"datavalue": {"value": {"id": "Q9001"}}}]}
    creator = {"mainsnak": {"snaktype": "somevalue"}, "qualifiers": workshop}
    [work] = write_and_read_records(
        tmp_path, make_entity("Q77", "Ferry", P170=creator, P571=inception)
    )
    assert (get_year_range(work), get_maker_credits(work)) == (
        expected,
        [(None, "workshop of", False)],
    )


def test_sparql_json_and_csv_give_equal_records(tmp_path):
    row = {
        "item": "http://www.wikidata.org/entity/Q9003",
        "itemLabel": "Joris Veen",
        "birth": "1630-01-01T00:00:00Z",
        "teacher": "http://www.wikidata.org/entity/Q9001",
        "teacherLabel": "Q9001",
    }
    bindings = [{name: {"type": "literal", "value": value} for name, value in row.items()}]
    [person] = write_and_read_records(tmp_path, {"head": {}, "results": {"bindings": bindings}})
    assert [person] == write_and_read_records(
        tmp_path, f"{','.join(row)}\n{','.join(row.values())}\n"
    )
    [relation] = person.relations
    assert (person.birth, relation.type, relation.inverse) == (1630, "TAUGHT", True)
    assert relation.other.name is None


def test_sparql_reads_row_with_creator_as_work(tmp_path):
    table = "item,itemLabel,creator,creatorLabel,inception\n"
    table += "wd:Q77,Ferry,wd:Q9003,Joris Veen,1665-01-01\n"
    [work] = write_and_read_records(tmp_path, table)
    assert (work.kind, get_year_range(work), get_maker_credits(work)) == (
        "work",
        (1665, 1665),
        [("Joris Veen", None, True)],
    )


def test_edm_reads_search_api_item(tmp_path):
    item = {"id": "/1/a", "dataProvider": ["Town Hall"], "title": ["Ferry"], "year": ["1665"]}
    item["dcCreator"] = ["http://agents.example/1", "Joris Veen"]
    [work] = write_and_read_records(tmp_path, {"success": True, "items": [item]})
    assert (work.institution, get_maker_credits(work)) == (
        "Town Hall",
        [("Joris Veen", None, True)],
    )
