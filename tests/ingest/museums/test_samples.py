"""Tests of the readers on files that museums and authorities have published."""

import pytest

from tests.museums import get_year_range
from tests.shared import SHARED, needs_shared
from vasari.errors import CatalogueError
from vasari.ingest.museums.reader import read_records, read_source

pytestmark = needs_shared

SAMPLES = SHARED / "museum" / "samples"
FILES_WITHOUT_RECORDS = {
    *("raphael_event.ttl", "linked-art.json", "api_object_404.json", "api_search_empty.json"),
    *("v2_collection.json", "v2_collection_paged.json", "v3_collection.json"),
    *("constituents_altnames.csv", "objects_constituents.csv", "published_images.csv"),
    *("Paintings_semicolon.csv", "style_class.txt", "style_val.csv", "P737_statements_only.json"),
}


def test_read_records_reads_or_rejects_every_sample():
    rejected_files = set()
    for path in SAMPLES.rglob("*.*"):
        try:
            records = list(read_records(path))
        except CatalogueError:
            rejected_files.add(path.name)
        else:
            assert records, path
            assert all(record.uri and (record.name or record.ids) for record in records), path
    assert rejected_files == FILES_WITHOUT_RECORDS


@pytest.mark.parametrize(
    ("path", "identifier", "expected_years", "maker_name", "autograph"),
    [
        ("met/api_flattened_by_pandas.csv", "object:437406", (1658, 1662), "Rembrandt", False),
        ("tate/d40250-64014.json", "accession:D40250", None, "Turner", False),
        ("lido", "accession:NM 579", (1631, 1631), "Rembrandt", False),
        ("cidoc-crm", "accession:NG27", (1511, 1511), "Raphael", True),
        ("cidoc-crm", "accession:1990.19.1", (1885, 1885), "Eakins", True),
        ("linked-art/getty_van_gogh_irises.json", "accession:90.PA.20", (1889, 1889), "Gogh", True),
        ("iiif/v3_converted_getty.json", "accession:2017.72", (1718, 1719), "Watteau", True),
        ("nga", "object:0", (1310, 1310), "Tancredi", True),
    ],
)
def test_read_source_handles_sample_edge_cases(
    path, identifier, expected_years, maker_name, autograph
):
    records = []
    read_source(SAMPLES / path, records.extend)
    [work] = [record for record in records if identifier in record.ids]
    assert get_year_range(work) == expected_years
    assert maker_name in work.makers[0].person.name
    assert work.makers[0].autograph is autograph
