import pytest

from tests.museums import (
    format_met_csv,
    make_entity,
    make_met_row,
    make_time_value,
    write_file,
    write_images,
)
from vasari.errors import CatalogueError
from vasari.ingest.catalogue.scan import scan_directory
from vasari.ingest.museums.catalogue_table import read_museum_table


def make_met_object(object_id):
    return {
        "objectID": object_id,
        "accessionNumber": f"1929.{object_id}0",
        "title": f"Bay {object_id}",
        "artistDisplayName": "Aleida Brink",
        "artistPrefix": "Follower of",
        "objectDate": "ca. 1645",
        "objectBeginDate": 1640,
        "objectEndDate": 1650,
        "primaryImage": f"https://images.example/original/DP{object_id}.jpg",
    }


@pytest.mark.parametrize("name", ["DP{}.jpg", "{}.jpg", "1929.{}0.png"])
def test_scan_matches_images_by_filename_object_id_or_accession_number(tmp_path, name):
    images = write_images(tmp_path / "images", [name.format(object_id) for object_id in (1, 2)])
    for object_id in (1, 2, 3):
        write_file(tmp_path / f"records/{object_id}.json", make_met_object(object_id))
    scan_result = scan_directory(images, tmp_path / "records")
    assert [entry.title for _, entry in scan_result.works] == ["Bay 1", "Bay 2"]
    entry = scan_result.works[0][1]
    assert (entry.dates.year_from, entry.dates.year_to, entry.date) == (1640, 1650, "ca. 1645")
    assert [(credit.name, credit.autograph) for credit in entry.credits] == [
        ("Aleida Brink", False)
    ]
    assert entry.extra["accession_number"] == "1929.10"
    assert len(scan_result.rows_without_image) == 1


def test_scan_preserves_extra_columns_of_museum_table(tmp_path):
    header, row, _ = format_met_csv([make_met_row(1, "Bay", 1645, Medium="Oil")]).split("\r\n")
    table = write_file(tmp_path / "met.csv.gz", f"{header},Scan,Room\n{row},scan.jpg,12\n")
    [(_, entry)] = scan_directory(write_images(tmp_path / "images", ["scan.jpg"]), table).works
    assert (entry.title, entry.extra["Room"], entry.extra["Medium"]) == ("Bay", 12, "Oil")


def test_read_museum_table_resolves_wikidata_maker_from_other_entity(tmp_path):
    work = make_entity(
        "Q77", "Ferry", P170="Q9003", P571=make_time_value(1665), P18="The ferry.jpg"
    )
    person = make_entity("Q9003", "Joris Veen", P31="Q5", P569=make_time_value(1630))
    entities = write_file(tmp_path / "entities.json", [work, person])
    [(_, entry)] = scan_directory(
        write_images(tmp_path / "images", ["The_ferry.jpg"]), entities
    ).works
    assert (entry.year, entry.credits[0].name, entry.credits[0].life) == (
        1665,
        "Joris Veen",
        "born 1630",
    )
    with pytest.raises(CatalogueError, match="describes no works"):
        read_museum_table(write_file(tmp_path / "person.json", person))


@pytest.mark.parametrize(
    "content", ["file,title\na.jpg,Bay\n", [{"file": "a.jpg", "title": "Bay"}]]
)
def test_read_museum_table_returns_none_for_plain_catalogue(tmp_path, content):
    assert read_museum_table(write_file(tmp_path / "catalogue", content)) is None
