"""The stored form of works. The literal properties include all that Vasari 0.1.0 wrote."""

import datetime
import json
from pathlib import Path

import numpy as np
import pytest

from tests.assertions import query_scalar
from vasari.graph.entry_serialization import compute_entry_digest, compute_format_1_digest
from vasari.graph.ingest_options import read_ingest_options, write_ingest_options
from vasari.graph.works import read_stored_works, write_works
from vasari.records.catalogue import Artist, Credit, DateRange, Entry
from vasari.records.image_features import REGION_DTYPE, RELATIONS, ImageFeatures, Regions
from vasari.records.works import ImageFile, IngestOptions, StoredWork, Work

IMAGE = ImageFile(Path("/images/a.png"), "a.png", size=1234, modified_ns=5678, digest="abc")
CREDITS = (
    (
        Credit("Brink, Aleida", "1610-1670", "painter", "attributed to", autograph=True),
        Artist("aleida-brink", "Aleida Brink", 1610, 1670),
    ),
    (
        Credit("Joris Véen", qualifier="workshop of", autograph=False),
        Artist("joris-veen", "Joris Véen"),
    ),
    (Credit("Unknown"), None),
)
CREDITS_JSON = (
    '[[["Brink, Aleida", "1610-1670", "painter", "attributed to", true], '
    '["aleida-brink", "Aleida Brink", 1610, 1670]], '
    '[["Joris V\\u00e9en", null, null, "workshop of", false], '
    '["joris-veen", "Joris V\\u00e9en", null, null]], '
    '[["Unknown", null, null, null, true], null]]'
)
CATALOGUE_PROPERTIES = {
    "title": "Ferry",
    "date": "12 May 1640",
    "year": 1640,
    "year_from": 1640,
    "year_to": 1640,
    "day": "1640-05-12",
    "style": "Baroque",
    "collection": "Loans",
    "room": 7,
    "catalogue_creativity": "high",
}
FORMAT_1_DIGEST = "47b8d7ce10b434ae"
OPTIONS_JSON = (
    '{"ensemble": "fast", "catalogues": {"/images": "/a.csv"}, '
    '"columns": {"/images": {"artist": "Maker"}}, "artists": {"A. Brink": "Aleida Brink"}}'
)


@pytest.fixture
def graph(empty_workspace):
    return empty_workspace._session.graph


def write_sample_work(graph):
    entry = Entry(
        row=2,
        file="a.png",
        title="Ferry",
        date="12 May 1640",
        dates=DateRange(1640, 1640, datetime.date(1640, 5, 12)),
        year=1640,
        credits=tuple(credit for credit, _ in CREDITS),
        style="Baroque",
        collection="Loans",
        extra={"room": 7, "creativity": "high"},
        fields=frozenset({"artist", "date"}),
    )
    points = (np.zeros((3, 2)),) * 2
    features = ImageFeatures(
        extractor="1-full",
        width=40,
        height=30,
        box=(0, 0, 1, 1),
        flags=("monochrome",),
        compression=np.array([0.5]),
        regions=Regions(np.zeros(2, REGION_DTYPE), points, points),
        relations=np.zeros((1, len(RELATIONS))),
        fingerprint=b"\x01\x02",
        thumbnail=b"",
    )
    write_works(graph, [(Work("w1", IMAGE, entry, None), features)], {"w1": CREDITS})
    return entry


def test_compute_format_1_digest_equals_stored_digest():
    work_credits = [credit for credit, _ in CREDITS]
    assert compute_format_1_digest(CATALOGUE_PROPERTIES, True, work_credits) == FORMAT_1_DIGEST


def test_write_works_writes_stored_keys(empty_workspace, graph):
    entry = write_sample_work(graph)
    work = query_scalar(empty_workspace, "MATCH (work:Artwork) RETURN properties(work)")
    assert work == CATALOGUE_PROPERTIES | {
        "id": "w1",
        "file": "a.png",
        "artist": "Aleida Brink (attributed to); Joris Véen (workshop of); Unknown",
        "extractor": "1-full",
        "flags": ["monochrome"],
        "given": sorted(CATALOGUE_PROPERTIES),
    }
    assert query_scalar(empty_workspace, "MATCH (image:Image) RETURN properties(image)") == {
        "path": str(IMAGE.path),
        "size": 1234,
        "modified": 5678,
        "digest": "abc",
        "width": 40,
        "height": 30,
        "box": [0.0, 0.0, 1.0, 1.0],
        "fingerprint": "0102",
        "entry": compute_entry_digest(entry),
        "baseline": json.dumps(CATALOGUE_PROPERTIES, sort_keys=True),
        "fields": ["artist", "date"],
        "catalogued": True,
        "credits": CREDITS_JSON,
        "words": "brink aleida joris veen unknown ferry 1640",
        "file_words": "a png",
    }
    edges = empty_workspace.query(
        "MATCH (a:Artist)-[r]->() RETURN a.id, a.name, type(r), properties(r) ORDER BY a.id"
    )
    autograph_credit = {"role": "painter", "qualifier": "attributed to"}
    assert edges.to_numpy().tolist() == [
        ["aleida-brink", "Aleida Brink", "CREATED", autograph_credit],
        ["joris-veen", "Joris Véen", "ASSOCIATED_WITH", {"qualifier": "workshop of"}],
    ]
    assert set(query_scalar(empty_workspace, "MATCH (region:Region) RETURN keys(region)")) == {
        *("rank", "area", "centre_x", "centre_y", "aspect_ratio", "major_axis", "minor_axis"),
        *("perimeter", "eccentricity", "solidity", "orientation", "lab", "swatch", "shape"),
        *("colour", "colour_group", "outline", "spine"),
    }


def test_read_stored_works_restores_written_work(graph):
    entry = write_sample_work(graph)
    assert read_stored_works(graph) == [
        StoredWork(
            id="w1",
            image=IMAGE,
            extractor="1-full",
            crop=None,
            entry_digest=compute_entry_digest(entry),
            catalogue_keys=tuple(sorted(CATALOGUE_PROPERTIES)),
            is_catalogued=True,
            collection="Loans",
            credits=CREDITS,
            byline="Aleida Brink (attributed to); Joris Véen (workshop of); Unknown",
            catalogue_fields=("artist", "date"),
            copies={},
        )
    ]


def test_ingest_options_round_trip_stored_json(empty_workspace, graph):
    assert read_ingest_options(graph) == IngestOptions()
    options = IngestOptions(
        ensemble="fast",
        catalogues={"/images": "/a.csv"},
        columns={"/images": {"artist": "Maker"}},
        artists={"A. Brink": "Aleida Brink"},
    )
    write_options = "MATCH (w:Workspace) SET w.choices = $text"  # as version 0.1.0 stored them
    empty_workspace.query(write_options, {"text": OPTIONS_JSON}, write=True)
    assert read_ingest_options(graph) == options

    options.encodings["/images"] = ("a.csv", "cp1250")
    write_ingest_options(graph, options)
    expected = OPTIONS_JSON[:-1] + ', "encodings": {"/images": ["a.csv", "cp1250"]}}'
    assert query_scalar(empty_workspace, "MATCH (w:Workspace) RETURN w.choices") == expected
    assert read_ingest_options(graph) == options


def test_read_ingest_options_rejects_absent_key(empty_workspace, graph):
    text = OPTIONS_JSON.replace('"ensemble"', '"ensemble_name"')
    empty_workspace.query("MATCH (w:Workspace) SET w.choices = $text", {"text": text}, write=True)
    with pytest.raises(KeyError, match="ensemble"):
        read_ingest_options(graph)
