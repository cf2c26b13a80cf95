import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

from vasari.cli.check import app

CATALOGUE_CSV = """\
file,Urheber,artist_bio,title,date,exclude
a.png,Vincent van Gogh,1853-1890,=Irises,1889,
b.png,"Gogh, Vincent van",,Sower,Jul-88,
c.png,Workshop of Jan Steen; Unknown,,Feast,17th century,yes
d.png,Anna Berg,1801-1860,,1850,
e.png,"Berg, Anna",1801-1860,,1851,
f.png,Anna Berg,1901-1960,,1950,
"""


@pytest.fixture
def catalogue_path(tmp_path):
    (tmp_path / "works.csv").write_text(CATALOGUE_CSV)
    return tmp_path / "works.csv"


def run_check(*arguments, output_format="csv"):
    arguments = [*map(str, arguments), "--column", "artist=Urheber", "--format", output_format]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_check_prints_one_row_per_credit(catalogue_path):
    result = run_check(catalogue_path)
    assert result.stdout.splitlines()[:5] == [
        "row,file,artist,artist_id,qualifier,title,date,year,year_from,year_to,problem",
        "1,a.png,Vincent van Gogh,vincent-van-gogh,,'=Irises,1889,1889,1889,1889,",
        "2,b.png,Vincent van Gogh,vincent-van-gogh,,Sower,Jul-88,,,,cannot read the date 'Jul-88'",
        "3,c.png,Jan Steen,jan-steen,workshop of,Feast,17th century,1649,1600,1699,",
        "3,c.png,Unknown,,,Feast,17th century,1649,1600,1699,",
    ]
    assert "6 works: 5 dated, from 1649 to 1950." in result.stderr
    assert "1 undated, 1 dated no closer than 50 years" in result.stderr


def test_check_problems_lists_only_problem_rows(catalogue_path):
    [row] = json.loads(run_check(catalogue_path, "--problems", output_format="json").stdout)
    assert (row["row"], row["year"]) == (2, None)


def test_check_truncates_long_table_but_keeps_problem_rows(tmp_path):
    rows = [f"p{index}.png,Jan Steen,{'Jul-88' if index == 77 else 1660}" for index in range(100)]
    (tmp_path / "a.csv").write_text("\n".join(["file,Urheber,date", *rows]))
    result = run_check(tmp_path / "a.csv", output_format="table")
    assert re.findall(r"p(\d+)\.png", result.stdout) == [*"0123456789", "77"]
    assert "11 of 100 rows" in result.stderr
    assert len(json.loads(run_check(tmp_path / "a.csv", output_format="json").stdout)) == 100


def test_check_merges_round_trips_through_artists_option(catalogue_path, tmp_path):
    merges_csv = run_check(catalogue_path, "--merges").stdout
    artists_path = tmp_path / "artists.csv"
    artists_path.write_text(merges_csv)
    assert (
        run_check(catalogue_path, "--artists", artists_path).stdout
        == run_check(catalogue_path).stdout
    )
    artists_path.write_text(merges_csv.replace(",Vincent van Gogh,", ",,"))
    rows = pd.read_csv(io.StringIO(run_check(catalogue_path, "--artists", artists_path).stdout))
    assert rows.artist_id[0] != rows.artist_id[1]


def test_check_images_reports_outcome_per_file(catalogue_path, tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (300, 400, 3), dtype=np.uint8)
    for name in ("a.png", "c.png", "z.png"):
        Image.fromarray(noise).save(tmp_path / name)
    (tmp_path / "b.png").touch()
    result = run_check(catalogue_path, "--images", tmp_path, "--workers", 1)
    rows = pd.read_csv(io.StringIO(result.stdout)).drop_duplicates("file").set_index("file")
    assert rows.image.tolist() == ["ok", "skipped", "excluded", *["missing"] * 3, "ok"]
    assert (rows.width["a.png"], rows.height["a.png"]) == (400, 300)
    assert "empty" in rows.problem["b.png"]
    assert rows.problem["z.png"] == "no row in the catalogue"
    assert "3 rows without an image, 1 image without a row" in result.stderr
