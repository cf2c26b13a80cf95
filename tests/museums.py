"""Factories for small museum files about fictional painters, and a matching collection."""

import csv
import gzip
import io
import json

import numpy as np
from PIL import Image

from vasari.ingest.museums.reader import read_records, read_source

MET_HEADER = [
    *("Object Number", "Is Public Domain", "Object ID", "Title", "Artist Role", "Artist Prefix"),
    *("Artist Display Name", "Artist Display Bio", "Artist Suffix", "Artist Begin Date"),
    *("Artist End Date", "Artist ULAN URL", "Artist Wikidata URL", "Object Date"),
    *("Object Begin Date", "Object End Date", "Medium", "Dimensions", "Object Wikidata URL"),
]
BRINK = {
    "Artist Display Name": "Aleida Brink",
    "Artist Display Bio": "Dutch, Leiden 1610–1672 Delft",
    "Artist ULAN URL": "http://vocab.getty.edu/page/ulan/500900001",
    "Artist Wikidata URL": "https://www.wikidata.org/wiki/Q9001",
}
CATALOGUE = """\
file,artist,title,date,accession number,medium
0.png,Aleida Brink,The Herring Seller,1640,,
1.png,Aleida Brink,Skaters at Dusk,1645,12.7,oil on oak
2.png,Émile Roux,Untitled,1950,,
3.png,Émile Roux,Untitled,1950,,
4.png,Joris Veen,Ferry at Gouda,1665,,
5.png,Workshop of Aleida Brink,The Blind Fiddler,1650,,
"""


def make_met_row(object_id, title, year, maker=BRINK, **cells):
    date_cells = dict.fromkeys(("Object Date", "Object Begin Date", "Object End Date"), year)
    extra_cells = {name.replace("_", " "): cell for name, cell in cells.items()}
    return (
        {"Object ID": object_id, "Object Number": f"9.{object_id}", "Title": title}
        | date_cells
        | maker
        | extra_cells
    )


def format_met_csv(rows, delimiter=","):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, MET_HEADER, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


def write_file(path, content, encoding="utf-8"):
    """Write `content` as text, or as JSON if it is not a string. A .gz suffix compresses it."""
    data = (content if isinstance(content, str) else json.dumps(content)).encode(encoding)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def write_and_read_records(tmp_path, content, name="records"):
    return list(read_records(write_file(tmp_path / name, content)))


def read_directory_records(directory):
    records = []
    assert not read_source(directory, records.extend)
    return records


def get_maker_credits(work):
    return [(maker.person.name, maker.qualifier, maker.autograph) for maker in work.makers]


def get_year_range(record):
    return record.dates and (record.dates.year_from, record.dates.year_to)


def make_statement(value, **extra_fields):
    snak = {"snaktype": "value", "datavalue": {"value": value}}
    return {"mainsnak": snak, "rank": "normal", **extra_fields}


def make_entity(entity_id, label, **claims):
    """Build a Wikidata entity. Each claim is a statement, a Q number or a literal value."""

    def convert_claim(value):
        if isinstance(value, dict) and "mainsnak" in value:
            return value
        return make_statement(
            {"id": value} if isinstance(value, str) and value[0] == "Q" else value
        )

    return {
        "id": entity_id,
        "labels": {"mul": {"language": "mul", "value": label}},
        "claims": {
            name: [
                convert_claim(value) for value in (values if isinstance(values, list) else [values])
            ]
            for name, values in claims.items()
        },
    }


def make_time_value(year, precision=9):
    return {"time": f"+{year}-00-00T00:00:00Z", "precision": precision}


def write_images(directory, names):
    """Write a distinct 320 x 320 image for each of `names`."""
    directory.mkdir(exist_ok=True)
    for seed, name in enumerate(names):
        blocks = np.random.default_rng(seed).integers(0, 256, (4, 4, 3), dtype=np.uint8)
        Image.fromarray(blocks).resize((320, 320), Image.Resampling.NEAREST).save(directory / name)
    return directory


def ingest_collection(workspace, directory, catalogue=CATALOGUE):
    write_images(directory, [f"{index}.png" for index in range(6)])
    write_file(directory / "catalogue.csv", catalogue)
    assert "skipped" not in set(workspace.ingest(directory)["outcome"])
    return workspace
