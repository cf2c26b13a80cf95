from pathlib import PurePath

import pytest

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.path_metadata import parse_path_metadata
from vasari.ingest.catalogue.scan import scan_directory


def create_files(directory, *names):
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).touch()


def get_matched_rows(directory, images, cells, header="file"):
    """Return the row number matched to each of `images`, or None."""
    create_files(directory, *images)
    lines = [f"{header},title", *(f"{cell},x" for cell in cells)]
    (directory / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    scan = scan_directory(directory)
    rows = {path: entry.row for path, entry in scan.works}
    matched_rows = {row for row in rows.values() if row}
    assert len(matched_rows) + len(scan.rows_without_image) == len(cells)
    return [rows[directory / image] for image in images]


@pytest.mark.parametrize(
    ("image", "cell"),
    [
        ("Irises.JPG", "irises.jpg"),
        ("cafe\u0301.jpg", "café.jpg"),
        ("1937.1.20.jpg", "1937.1.20"),
        ("irises.jpg", "irises.tif"),
        ("a/b/irises.jpg", "irises.jpg"),
        ("a/irises.jpg", "a\\irises.jpg"),
        ("a/irises.jpg", "C:\\Users\\me\\scans\\a\\irises.jpg"),
        ("irises.jpg", "images/irises.jpg"),
        ("blue irises.jpg", "https://example.org/x/blue%20irises.jpg?size=2"),
        ("007.jpg", "7"),
    ],
)
def test_scan_directory_matches_reference_variants(tmp_path, image, cell):
    assert get_matched_rows(tmp_path, [image, "other.jpg"], [cell, "absent.jpg"]) == [1, None]


@pytest.mark.parametrize(
    ("images", "cells", "rows"),
    [
        (["a/1.jpg", "b/1.jpg"], ["D:\\x\\B\\1.jpg", "a/1"], [2, 1]),
        (["a/1.jpg", "b/1.jpg"], ["1.jpg"], [None, None]),
        (["a/1.jpg", "b/1.jpg"], ["a/1.jpg"], [1, None]),
        (["1.jpg", "b/1.jpg"], ["1.jpg"], [1, None]),
        (["a/2.jpg", "b/1.jpg"], ["a/1.jpg"], [None, None]),
        (["b/1.jpg", "b/2.jpg"], ["a/1.jpg", "b/2.jpg"], [None, 2]),
        (["b/1.jpg"], ["a/1.jpg"], [None]),
        (["1.jpg"], ["a/1.jpg", "b/1.jpg"], [None]),
        (["1.jpg", "1.png"], ["1.png"], [None, 1]),
        (["1.jpg", "1.nef"], ["1"], [1, None]),
        (["1.jpg"], ["1.jpg", "1.jpg"], [1]),
        (["1.jpg"], ["1.JPG", "./1.Jpg"], [1]),
    ],
)
def test_scan_directory_distinguishes_identical_filenames(tmp_path, images, cells, rows):
    assert get_matched_rows(tmp_path, images, cells) == rows


@pytest.mark.parametrize(
    ("header", "image", "cell"),
    [
        ("Object ID", "436.jpg", "436.0"),
        ("Accession Number", "1957_70.jpg", "1957.70"),
        ("inv. no.", "SK-A-12.jpg", "SK-A/12"),
        ("thumbnailUrl", "x9.jpg", "https://example.org/iiif/x9/full/max/0/default.jpg"),
    ],
)
def test_scan_directory_matches_by_id_or_url_without_file_column(tmp_path, header, image, cell):
    assert get_matched_rows(tmp_path, [image], [cell], header) == [1]


def test_scan_directory_ignores_only_hidden_system_and_workspace_files(tmp_path):
    create_files(tmp_path, "b.jpg", "a/c.HEIC", "notes.pdf", "._b.jpg", "Thumbs.db", ".git/x.png")
    create_files(tmp_path, "__MACOSX/b.jpg", "work/.vasari-workspace", "work/thumbnails/1.jpg")
    scan = scan_directory(tmp_path)
    assert [entry.file for _, entry in scan.works] == ["a/c.HEIC", "b.jpg"]
    assert (scan.catalogue, scan.other_files) == (None, [tmp_path / "notes.pdf"])


def test_scan_directory_finds_catalogue_and_rejects_ambiguity(tmp_path):
    (tmp_path / "influences.csv").write_text("influencer,influenced\na,b")
    (tmp_path / "sources.csv").write_text("file,licence\na.jpg,CC0")
    (tmp_path / "works.csv").write_text("file,year\na.jpg,1900")
    assert scan_directory(tmp_path).catalogue.name == "works.csv"
    (tmp_path / "copy.tsv").write_text("file\tyear\na.jpg\t1901")
    with pytest.raises(CatalogueError, match=r"several catalogues: copy\.tsv, works\.csv"):
        scan_directory(tmp_path)


def test_scan_directory_combines_exclusion_table_with_path_metadata(tmp_path):
    create_files(tmp_path, "jan-steen_feast-1665.jpg", "jan-steen_inn-1670.jpg")
    (tmp_path / "skip.csv").write_text("file,exclude\njan-steen_inn-1670.jpg,yes")
    works = [(entry.year, entry.exclude) for _, entry in scan_directory(tmp_path).works]
    assert works == [(1665, False), (1670, True)]


def test_scan_directory_raises_for_malformed_catalogue(tmp_path):
    (tmp_path / "works.csv").write_text('file,title\na.jpg,"Spring\nb.jpg,x')
    with pytest.raises(CatalogueError, match="never closed"):
        scan_directory(tmp_path)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Cubism/juan-gris_still-life-1916.jpg", ("Cubism", "Juan Gris", "Still life", 1916)),
        ("Pop_Art/ann-lee_cans-6.jpg", ("Pop Art", "Ann Lee", "Cans 6", None)),
        ("x/jan-van-eyck_a-man-1433-1.jpg", (None, "Jan van Eyck", "A man", 1433)),
        ("titian_venus_1538_2.jpg", (None, "Titian", "Venus", 1538)),
        ("Jan Steen - The Feast (c. 1665).tif", (None, "Jan Steen", "The Feast", 1665)),
        ("water-lilies_1916.jpg", (None, None, "Water lilies", 1916)),
        ("paul-klee_1914-1914.jpg", (None, "Paul Klee", "1914", 1914)),
        ("Baroque/IMG_1916.jpg", ("Baroque", None, "IMG 1916", None)),
        ("water_lilies.jpg", (None, None, "Water lilies", None)),
        ("1916.jpg", (None, None, "1916", None)),
        ("DP-1916.jpg", (None, None, "DP 1916", None)),
    ],
)
def test_parse_path_metadata_extracts_fields(path, expected):
    entry = parse_path_metadata(PurePath(path))
    artist = entry.credits[0].name if entry.credits else None
    assert (entry.style, artist, entry.title, entry.year) == expected
