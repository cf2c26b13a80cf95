import pytest

from tests.museums import (
    BRINK,
    format_met_csv,
    get_maker_credits,
    get_year_range,
    make_met_row,
    read_directory_records,
    write_and_read_records,
    write_file,
)
from vasari.analytics.record_linkage.candidates import CandidateCollector
from vasari.analytics.record_linkage.collection_index import CollectionIndex
from vasari.errors import CatalogueError
from vasari.ingest.museums.reader import read_records
from vasari.ingest.names.comparator import ArtistNameComparator
from vasari.records.links import Subject


def test_met_row_gives_work_and_maker(tmp_path):
    row = make_met_row("41.0", "Skaters", 1645, Medium="Oil", Is_Public_Domain="True")
    [work] = write_and_read_records(tmp_path, format_met_csv([row]))
    assert (work.source, work.name, get_year_range(work)) == ("met", "Skaters", (1645, 1645))
    assert work.uri.endswith("/41")
    assert (work.medium, work.rights) == ("Oil", "public domain")
    person = work.makers[0].person
    assert (person.birth, person.death, person.nationality) == (1610, 1672, "Dutch")
    assert set(person.ids) == {"ulan:500900001", "wikidata:Q9001"}


@pytest.mark.parametrize("name", ["small.csv", "streamed.csv.gz"])
def test_table_records_resolve_html_in_ascii_cells(tmp_path, name):
    row = make_met_row(1, "Study for <i>Skaters</i>", 1645, Medium="Pen &amp; ink")
    [work] = write_and_read_records(tmp_path, format_met_csv([row]), name)
    assert (work.name, work.medium) == ("Study for Skaters", "Pen & ink")


def test_met_parallel_columns_align_qualifiers_and_ids_with_makers(tmp_path):
    makers = {
        "Artist Display Name": "Joris Veen|Aleida Brink|Kroon & Co.|Jan Sitter",
        "Artist Prefix": " |After| | ",
        "Artist Suffix": "and Workshop| | | ",
        "Artist Role": "Artist|Artist|Publisher|Sitter",
        "Artist Display Bio": "active ca. 1660–80| | | ",
        "Artist Begin Date": "1660   |1610|1850| ",
        "Artist End Date": "1680   |1672|9999| ",
        "Artist Wikidata URL": "|https://www.wikidata.org/wiki/Q9001||",
    }
    [work] = write_and_read_records(
        tmp_path, format_met_csv([make_met_row(1, "Ferry", 1665, makers)])
    )
    assert get_maker_credits(work) == [
        ("Joris Veen", "and workshop", True),
        ("Aleida Brink", "after", False),
        ("Kroon & Co.", None, True),
    ]
    veen, brink, firm = (maker.person for maker in work.makers)
    assert (veen.birth, veen.ids, brink.ids, firm.death) == (None, (), ("wikidata:Q9001",), None)


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [("a.csv", ";", "cp1252"), ("a.csv.gz", ";", "cp1252"), ("a.gz", "\t", "utf-16")],
)
def test_table_records_are_independent_of_encoding_and_delimiter(
    tmp_path, name, delimiter, encoding
):
    rows = [make_met_row(index, f"Café à côté été\n{index}", 1645) for index in range(3)]
    path = write_file(tmp_path / name, format_met_csv(rows, delimiter), encoding)
    assert list(read_records(path)) == write_and_read_records(tmp_path, format_met_csv(rows))


def test_streamed_table_repairs_double_encoding(tmp_path):
    [work] = write_and_read_records(
        tmp_path, format_met_csv([make_met_row(1, "CafÃ©", 1645)]), "a.gz"
    )
    assert work.name == "Café"


def test_met_api_object_includes_additional_constituents(tmp_path):
    item = {
        "objectID": 7,
        "title": "Ferry",
        "artistDisplayName": "Aleida Brink",
        "artistPrefix": "After",
        "constituents": [{"name": "After Aleida Brink"}, {"name": "Joris Veen", "role": "Etcher"}],
    }
    [work] = write_and_read_records(tmp_path, item)
    assert get_maker_credits(work) == [("Aleida Brink", "after", False), ("Joris Veen", None, True)]
    assert (
        work.uri
        == write_and_read_records(
            tmp_path, format_met_csv([make_met_row(7, "Ferry", 1665, BRINK)])
        )[0].uri
    )


def test_moma_splits_constituent_ids_and_joins_artists_table(tmp_path):
    write_file(
        tmp_path / "Artists.csv",
        "ConstituentID,DisplayName,ArtistBio,BeginDate,EndDate,Wiki QID\n"
        '1,"Roux, Vidal and Partners",,0,0,\n2,Émile Roux,"French, born 1920",1920,0,Q9002\n',
    )
    works = (
        "Title,Artist,ConstituentID,ArtistBio,Date,ObjectID\n"
        'Villa,"Roux, Vidal and Partners, Émile Roux, Émile Roux","1, 2, 2",(French),n.d.,5\n'
    )
    [work] = write_and_read_records(tmp_path, works, "Artworks.csv")
    assert [maker.person.name for maker in work.makers] == [
        "Roux, Vidal and Partners",
        "Émile Roux",
    ]
    assert (work.makers[1].person.ids, work.makers[1].person.death) == (("wikidata:Q9002",), None)
    assert work.dates is None


def write_nga_tables(directory):
    write_file(
        directory / "objects.csv",
        "objectid,accessionnum,title,displaydate,attribution\n0,37.1,Ferry,1665,X\n",
    )
    write_file(
        directory / "constituents.csv",
        "constituentid,ulanid,preferreddisplayname,forwarddisplayname,displaydate,artistofngaobject\n"
        '3,Q9003,"Veen, Joris",Joris Veen,"Dutch, 1630 - 1690",1\n4,,"Rich, Ann",Ann Rich,,0\n',
    )
    write_file(
        directory / "objects_constituents.csv",
        "objectid,constituentid,displayorder,roletype,role,prefix\n"
        "0,4,1,donor,donor,\n0,3,1,artist,painter,follower of\n",
    )
    write_file(
        directory / "published_images.csv",
        "iiifurl,viewtype,openaccess,depictstmsobjectid\n"
        "https://i.example/back,alternate,0,0\nhttps://i.example/front,primary,1,0\n",
    )
    return directory


def test_nga_joins_artists_and_images_but_not_donors(tmp_path):
    [work] = read_records(write_nga_tables(tmp_path) / "objects.csv")
    assert get_maker_credits(work) == [("Joris Veen", "follower of", False)]
    assert work.makers[0].person.ids == ("wikidata:Q9003",)
    assert work.images == ("https://i.example/front/full/!800,800/0/default.jpg",)
    assert "object:0" in work.ids
    assert [record.name for record in read_directory_records(tmp_path)] == ["Joris Veen", "Ferry"]
    with pytest.raises(CatalogueError, match=r"objects\.csv beside"):
        list(read_records(tmp_path / "published_images.csv"))


def test_tate_role_is_parsed_as_qualifier(tmp_path):
    contributor = {"fc": "Joris Veen", "id": 3, "role": "pupil of", "date": "1630–1690"}
    item = {
        "id": 1,
        "acno": "N1",
        "dateText": "?",
        "dateRange": None,
        "contributors": [contributor],
    }
    [work] = write_and_read_records(tmp_path, item)
    assert (get_maker_credits(work), work.dates) == ([("Joris Veen", "pupil of", False)], None)


def test_aic_display_date_overrides_contradicting_bounds(tmp_path):
    item = {
        "id": 1,
        "title": "Bay",
        "date_display": "1888-90",
        "date_start": 1893,
        "date_end": 1893,
        "artist_display": "Émile Roux\nFrench, 1850-1910",
        "image_id": "ab-12",
    }
    [work] = write_and_read_records(tmp_path, {"pagination": {}, "data": [item], "config": {}})
    assert (work.source, get_year_range(work), work.makers[0].person.death) == (
        "aic",
        (1888, 1890),
        1910,
    )
    assert "/ab-12/" in work.images[0]


def test_cleveland_studio_qualifies_previous_maker(tmp_path):
    creators = [
        {"description": "Aleida Brink (Dutch, 1610-1672)", "qualifier": None},
        {"description": "Studio", "qualifier": {"Id": 1, "Value": "and"}},
        {"description": "Joris Veen (Dutch, 1630-1690)", "qualifier": "after"},
    ]
    item = {"id": 1, "accession_number": "1.2", "title": "Ferry", "creators": creators}
    [work] = write_and_read_records(tmp_path, {"data": item})
    assert get_maker_credits(work) == [
        ("Aleida Brink", "and studio", True),
        ("Joris Veen", "after", False),
    ]


def test_wikiart_surname_first_name_is_reordered(tmp_path):
    item = {"contentId": 1, "title": "Bay", "completitionYear": 1889}
    item |= {"artistName": "de Roux Jean Émile ", "artistUrl": "jean-emile-de-roux"}
    assert get_maker_credits(write_and_read_records(tmp_path, [item])[0]) == [
        ("Jean Émile de Roux", None, True)
    ]


def test_user_artist_table_is_named_after_file(tmp_path):
    table = "Artist;Born;Died;Wikidata ID;ULAN\nAleida Brink;c. 1610;1672.0;Q9001;500900001.0\n"
    [person] = write_and_read_records(tmp_path, table, "painters.csv")
    assert (person.source, person.own, person.birth, person.death) == (
        "painters.csv",
        True,
        1610,
        1672,
    )
    assert person.ids == ("wikidata:Q9001", "ulan:500900001")


def test_relation_table_logs_skipped_rows(tmp_path, caplog):
    table = "influencer,influenced,relation,source\nA Brink,J Veen,Teacher,Smit 1901\n"
    table += "A,B,friend,\nA,,,\n"
    [person] = write_and_read_records(tmp_path, table)
    [relation] = person.relations
    assert (relation.type, relation.other.name, relation.citation) == (
        "TAUGHT",
        "J Veen",
        "Smit 1901",
    )
    assert "row 2: the relation must be 'influence' or 'teacher', got 'friend'" in caplog.text
    assert "row 3: the column 'influenced' is empty" in caplog.text


def test_relation_table_rejects_computed_influences(tmp_path):
    with pytest.raises(CatalogueError, match="computed"):
        write_and_read_records(tmp_path, "influencer,influenced,score\nA,B,0.9\n")


@pytest.mark.parametrize("as_json", [False, True])
def test_row_filter_skips_rows_without_losing_candidates(tmp_path, as_json):
    other_maker = {"Artist Display Name": "Jan Ander"}
    alias = {"Artist Display Name": "La Bella", "Artist ULAN URL": BRINK["Artist ULAN URL"]}
    rows = [make_met_row(index, f"Bay {index}", 1640 + index % 2) for index in range(20)]
    rows += [make_met_row(index, "Skaters", 1640, other_maker) for index in range(20, 40)]
    rows += [
        make_met_row(40, "The Skaters", 1640),
        make_met_row(41, "X", 1650, alias),
        make_met_row(42, "Skaters", 1640, {}),
    ]
    items = [
        {
            "objectID": row["Object ID"],
            "accessionNumber": row["Object Number"],
            "title": row["Title"],
            "objectBeginDate": row["Object Date"],
            "constituents": [
                {
                    "name": row.get("Artist Display Name"),
                    "constituentULAN_URL": row.get("Artist ULAN URL"),
                }
            ],
        }
        for row in rows
    ]
    path = write_file(tmp_path / "dump", items if as_json else format_met_csv(rows))
    subjects = [
        Subject("person", "a", "Aleida Brink", frozenset({"ulan:500900001"})),
        Subject("work", "w", "Skaters", frozenset({"accession:9.25"}), makers={"a": True}),
    ]
    filtered, unfiltered = (
        CandidateCollector(CollectionIndex(subjects, ArtistNameComparator()), {}) for _ in range(2)
    )
    parsed_records = list(read_records(path, filtered))
    for collector, records in ((filtered, parsed_records), (unfiltered, read_records(path))):
        for record in records:
            collector.add_record(record)
    assert filtered.records == unfiltered.records
    object_ids = [int(record.uri.rpartition("/")[2]) for record in parsed_records]
    assert object_ids == [*range(20), 25, 40, 41, 42]
