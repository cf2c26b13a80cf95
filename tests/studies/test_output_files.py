import pandas as pd
import pytest

from vasari.errors import VasariError
from vasari.figures.style import create_figure
from vasari.studies.result import Study


def make_study(value=1, name="map", **details):
    table = pd.DataFrame({"title": ["=1+1", "<script>"], "value": [value, 2]})
    return Study(name, create_figure(0.3, width=0.3), table, "A <b>summary</b>.", table, details)


@pytest.mark.parametrize(
    ("extension", "signature"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_save_replaces_files_of_same_study(tmp_path, extension, signature):
    figure_path = tmp_path / f"my [1].map.{extension}"
    make_study(extra=pd.DataFrame({"n": [1]})).save(figure_path)
    make_study(5).save(figure_path)
    paths = make_study(7, extra=pd.DataFrame({"n": [2]})).save(figure_path)
    expected_names = [figure_path.name, "my [1].map.csv", "my [1].map-extra.csv"]
    assert [path.name for path in paths] == expected_names
    assert figure_path.read_bytes().startswith(signature)
    assert pd.read_csv(paths[1]).to_numpy().tolist() == [["'=1+1", 7], ["<script>", 2]]


def test_save_shares_table_between_figure_formats(tmp_path):
    for value, extension in enumerate(["png", "pdf", "png"]):
        make_study(value).save(tmp_path / f"map.{extension}")
    assert pd.read_csv(tmp_path / "map.csv")["value"][0] == 2


@pytest.mark.parametrize("name", ["map.png", "map.csv", "map-extra.csv"])
def test_save_refuses_existing_file_and_writes_nothing(tmp_path, name):
    (tmp_path / name).write_text("user data")
    study = make_study(extra=pd.DataFrame())
    with pytest.raises(VasariError, match=f"{name} exists"):
        study.save(tmp_path / "map.png")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "user data")]
    assert len(study.save(tmp_path / "map.png", overwrite=True)) == 3


def test_save_refuses_edited_table_and_figure_of_other_study(tmp_path):
    figure_path, table_path = make_study().save(tmp_path / "map.png")
    with pytest.raises(VasariError, match=r"map\.png exists"):
        make_study(name="trends").save(figure_path)
    table_path.write_bytes(table_path.read_bytes() + b"my note,3\n")
    with pytest.raises(VasariError, match=r"map\.csv exists"):
        make_study().save(figure_path)


def test_save_changes_no_file_if_one_is_unwritable(tmp_path):
    study = make_study(extra=pd.DataFrame({"n": [1]}))
    figure_path, table_path, extra_path = study.save(tmp_path / "map.png")
    contents = figure_path.read_bytes(), extra_path.read_bytes()
    table_path.unlink()
    table_path.mkdir()
    with pytest.raises(VasariError, match=r"map\.csv: it exists, and is not a file"):
        make_study(extra=pd.DataFrame({"n": [2]})).save(figure_path, overwrite=True)
    assert (figure_path.read_bytes(), extra_path.read_bytes()) == contents


@pytest.mark.parametrize(
    ("name", "message"), [("map.jpg", "end its name"), ("a/b.png", "no directory")]
)
def test_save_rejects_invalid_path(tmp_path, name, message):
    with pytest.raises(VasariError, match=message):
        make_study().save(tmp_path / name)


def test_repr_html_embeds_figure_and_escapes_text():
    html = make_study()._repr_html_()
    assert html.startswith('<img src="data:image/png;base64,')
    assert "&lt;script&gt;" in html
    assert "<b>" not in html
