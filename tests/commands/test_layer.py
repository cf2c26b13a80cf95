import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageOps

from tests.learn_extra import requires_learn_extra, save_tiny_model
from vasari.errors import MissingExtra, NotAnalysed, NotFound, VasariError
from vasari.graph.analysis_inputs import read_vectors
from vasari.pipeline.learning.layer_vectors import fill_custom_layers


@pytest.fixture
def workspace(ingested_workspace):
    return ingested_workspace


def make_vector_table(workspace, seed=0, dimensions=6):
    works = workspace.query("MATCH (w:Artwork) RETURN w.id AS id, w.file AS file ORDER BY file")
    vectors = np.random.default_rng(seed).normal(size=(len(works), dimensions)).astype(np.float32)
    return pd.concat([works, pd.DataFrame(vectors).add_prefix("v")], axis=1)


def read_stored_vectors(workspace, table, layer="mine"):
    return read_vectors(workspace._session.graph, layer, table["id"].tolist())


def count_matches(workspace, pattern):
    return workspace.query(f"MATCH {pattern} RETURN count(*) AS n")["n"][0]


def save_new_image(image_directory, path):
    """Save a rotated negative of the first painting, which is no duplicate of any."""
    with Image.open(min(image_directory.glob("*.jpg"))) as image:
        ImageOps.invert(image.rotate(90, expand=True)).save(path)
    return path


def test_layer_add_changes_scores_and_remove_restores_them(
    workspace, image_directory, tmp_path, run_cli
):
    workspace.analyze(neighbours=4)
    ranking, edge_count = workspace.rank("works", top=None), count_matches(workspace, "()-->()")
    table, vector_path = make_vector_table(workspace), tmp_path / "vectors.csv"
    table.drop(columns="id")[::-1].to_csv(vector_path, index=False)

    arguments = "layer", "add", "mine", "--vectors", vector_path, "--format", "json"
    [row] = json.loads(run_cli(*arguments, "-w", workspace.folder)[1])
    assert list(row) == ["layer", "kind", "source", "dimensions", "works", "estimated", "weight"]
    assert vector_path.samefile(row["source"])
    assert (row["dimensions"], row["works"], row["estimated"]) == (6, len(table), 0)
    np.testing.assert_allclose(read_stored_vectors(workspace, table), table.iloc[:, 2:], rtol=1e-6)
    assert 0 < count_matches(workspace, "()-[:SIMILAR_MINE]->()") <= 4 * len(table)
    layers = workspace.layer.list()
    assert layers["layer"].tolist() == ["mine", *sorted(layers["layer"][1:])]
    assert layers["weight"][0] > 0
    assert not workspace.rank("works", top=None).equals(ranking)
    with pytest.raises(VasariError, match="mine holds your own vectors"):
        workspace.similar(save_new_image(image_directory, tmp_path / "external.jpg"))

    assert run_cli("layer", "remove", "mine", "-w", workspace.folder)[0] == 0
    pd.testing.assert_frame_equal(workspace.rank("works", top=None), ranking)
    assert count_matches(workspace, "()-->()") == edge_count
    assert workspace.layer.list(own=True).empty


def test_layer_errors_leave_stored_layers_unchanged(workspace):
    table = make_vector_table(workspace)
    workspace.layer.add("mine", vectors=table, analyze=False)
    incomplete_table = make_vector_table(workspace, seed=1)[1:]
    invalid_calls = [
        ("colour", {"vectors": table}, "built-in"),
        ("My Layer", {"vectors": table}, "as in my_layer"),
        ("../up", {"vectors": table}, "cannot name"),
        ("mine\n", {"vectors": table}, "cannot name"),
        ("mine", {}, "either"),
        ("mine", {"model": "facebook/dinov2-small"}, r"layer\.remove\('mine'\)"),
        ("mine", {"vectors": incomplete_table}, f"1 work .{table['file'][0]}.*estimate_missing"),
        ("new", {"vectors": table[9:], "estimate_missing": True}, "too many"),
        ("new", {"vectors": table[["id"]].assign(a=1.0)}, "same vector"),
    ]
    for name, options, message in invalid_calls:
        with pytest.raises(VasariError, match=message):
            workspace.layer.add(name, **options)
    with pytest.raises(VasariError, match="built in"):
        workspace.layer.remove("combined")
    with pytest.raises(NotFound, match="Yours are mine"):
        workspace.layer.remove("unknown")
    assert workspace.layer.list(own=True)["layer"].tolist() == ["mine"]
    np.testing.assert_array_equal(read_stored_vectors(workspace, table), table.iloc[:, 2:])


def test_layer_add_flags_imputed_vectors_until_replaced(workspace, caplog):
    table = make_vector_table(workspace)
    result = workspace.layer.add("mine", vectors=table[2:], estimate_missing=True, analyze=False)
    assert result["estimated"][0] == 2
    assert table["file"][0] in caplog.text
    assert np.isfinite(read_stored_vectors(workspace, table)).all()

    assert workspace.layer.add("mine", vectors=table[:2], analyze=False)["estimated"][0] == 0
    np.testing.assert_array_equal(read_stored_vectors(workspace, table), table.iloc[:, 2:])
    replacement = make_vector_table(workspace, seed=1, dimensions=3)
    workspace.layer.add("mine", vectors=replacement, analyze=False)
    np.testing.assert_array_equal(read_stored_vectors(workspace, table), replacement.iloc[:, 2:])


def test_fill_custom_layers_reads_new_works_from_unchanged_file(
    workspace, image_directory, tmp_path, caplog
):
    table, vector_path = make_vector_table(workspace).drop(columns="id"), tmp_path / "v.parquet"
    table.to_parquet(vector_path)
    workspace.layer.add("mine", vectors=vector_path, analyze=False)
    save_new_image(image_directory, image_directory / "new.jpg")
    workspace.ingest(image_directory)
    assert "no vector for 1 work (new.jpg)" in caplog.text
    with pytest.raises(VasariError, match=r"new\.jpg"):
        workspace.analyze()

    make_vector_table(workspace, seed=1).to_parquet(vector_path)
    fill_custom_layers(workspace._session)
    assert "Its file has changed" in caplog.text
    pd.concat([table, table[:1].assign(file="new.jpg")]).to_parquet(vector_path)
    fill_custom_layers(workspace._session)
    assert workspace.layer.list(own=True)["works"][0] == len(table) + 1


@requires_learn_extra
def test_model_layer_tracks_changed_images_and_weights(
    workspace, image_directory, tmp_path, caplog
):
    model = save_tiny_model(tmp_path / "model")
    image_directory.rename(tmp_path / "moved")
    workspace.layer.add("tiny", model=model)
    (tmp_path / "moved").rename(image_directory)
    run_query = "MATCH (a:Analysis) RETURN a.run AS run"
    first_run = workspace.query(run_query)
    workspace.layer.add("tiny", model=model)
    assert workspace.query(run_query).equals(first_run)

    table = make_vector_table(workspace)
    copy_path = shutil.copy(image_directory / table["file"][3], tmp_path / "copy.jpg")
    for layer in ("tiny", "combined"):
        nearest = workspace.similar(copy_path, layer=layer, year=1950).iloc[0]
        assert nearest["id"] == table["id"][3]
        assert nearest["similarity"] == pytest.approx(1, abs=1e-3)

    old_vectors = read_stored_vectors(workspace, table, "tiny")
    with Image.open(image_directory / table["file"][0]) as image:
        rescan = image.point(lambda value: value * 9 // 10)
    rescan.save(image_directory / table["file"][0])
    workspace.ingest(image_directory)
    new_vectors = read_stored_vectors(workspace, table, "tiny")
    assert (new_vectors != old_vectors).any(axis=1).tolist()[:2] == [True, False]
    assert np.isfinite(new_vectors).all()

    save_tiny_model(tmp_path / "model", seed=1)
    Image.effect_mandelbrot((300, 300), (-2, -1, 1, 1), 50).save(image_directory / "more.jpg")
    workspace.ingest(image_directory)
    assert "has changed since it made the layer tiny" in caplog.text
    assert workspace.layer.add("tiny", model=model, analyze=False)["works"][0] == len(table) + 1
    assert (read_stored_vectors(workspace, table, "tiny") != old_vectors).any(axis=1).all()
    with pytest.raises(NotAnalysed):
        workspace.rank("works")


def test_learning_methods_raise_missing_extra_without_torch(workspace, monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "resnet"}', encoding="utf-8")
    monkeypatch.setitem(sys.modules, "torch", None)
    calls = (
        lambda: workspace.layer.add("resnet", model=tmp_path),
        lambda: workspace.learn.label("style"),
        workspace.learn.influence,
        workspace.pyg,
    )
    for call in calls:
        with pytest.raises(MissingExtra, match=r"\[learn\]"):
            call()
    assert workspace.layer.list(own=True).empty


def test_workspace_import_does_not_load_torch():
    modules = "sys, vasari.workspace, vasari.pipeline.external_image"
    code = f"import {modules}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
