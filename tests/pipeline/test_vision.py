"""The vision layer from ingest to queries, with a tiny model on a real server."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import vasari
from tests.tiny_siglip import save_tiny_siglip
from vasari.errors import ModelError, NotFound, VasariError
from vasari.graph.analysis import read_state
from vasari.graph.vision import read_model, read_vision_vectors, write_vision_features
from vasari.ingest.extraction import ExtractionJob, extract_image_features
from vasari.ingest.vision.model_files import resolve_model
from vasari.ingest.workers import run_task
from vasari.pipeline.analysis.vision_points import compute_unsupervised_points
from vasari.pipeline.vision import select_model
from vasari.records.vision import DEFAULT_MODEL, VisionFeatures
from vasari.session.stored_analysis import StoredAnalysis


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    return save_tiny_siglip(tmp_path_factory.mktemp("model"))


@pytest.fixture(autouse=True)
def _embed_in_this_process(monkeypatch):
    """Starting a worker takes longer than the tiny model takes for every thumbnail."""
    monkeypatch.setattr(
        "vasari.pipeline.vision.map_in_workers",
        lambda function, tasks, **_: (run_task(function, task) for task in tasks),
    )


def read_scores(workspace, layer=None):
    rows = workspace.rank(layer=layer, top=0)
    return rows.set_index("file")["creativity"].sort_index()


def read_stored_vectors(workspace):
    ids = workspace.query("MATCH (w:Artwork) RETURN w.id AS id ORDER BY id")["id"].tolist()
    graph = workspace._session.graph
    return read_vision_vectors(graph, read_model(graph), ids)


def get_status(workspace):
    return workspace.status().set_index("item")


def test_analyze_adds_and_removes_model_and_keeps_papers_method(
    ingested_workspace, image_directory, model_directory
):
    workspace = ingested_workspace
    papers_layers = set(workspace.analyze(neighbours=5)["layer"])
    papers_scores = read_scores(workspace)
    assert get_status(workspace).loc["model", "value"] == "none"
    assert DEFAULT_MODEL in get_status(workspace).loc["model", "detail"]

    shutil.rmtree(image_directory)
    layers = workspace.analyze(model=model_directory, neighbours=5).set_index("layer")
    assert set(layers.index) - papers_layers == {"vision", "formal"}
    assert layers.loc["vision", "weight"] > 0
    assert layers["weight"].sum() == pytest.approx(1)
    assert get_status(workspace).loc["model", "value"] == str(model_directory)
    pd.testing.assert_series_equal(read_scores(workspace, "formal"), papers_scores)
    assert not np.allclose(read_scores(workspace), papers_scores, atol=0.1)

    other_model = save_tiny_siglip(model_directory / "other", seed=1)
    assert not workspace.analyze(model=other_model, update=True).empty
    updated_scores = read_scores(workspace, "vision")
    workspace.analyze()
    pd.testing.assert_series_equal(read_scores(workspace, "vision"), updated_scores)

    assert set(workspace.analyze(model="none", update=True)["layer"]) == papers_layers
    pd.testing.assert_series_equal(read_scores(workspace), papers_scores)
    assert workspace.query("MATCH ()-[r:SIMILAR_VISION|SIMILAR_FORMAL]->() RETURN r").empty


def test_unsupervised_points_have_not_seen_artists(ingested_workspace, model_directory):
    """With random vectors, only a space that has seen the artists can predict them."""
    workspace, rng = ingested_workspace, np.random.default_rng(0)
    model = resolve_model(str(save_tiny_siglip(model_directory / "wide", width=64)))
    ids = workspace.query("MATCH (w:Artwork) RETURN w.id AS id ORDER BY id")["id"]
    features = {x: VisionFeatures(model.digest, rng.normal(size=192)) for x in ids}
    write_vision_features(workspace._session.graph, features)
    workspace.analyze(model=model.source, neighbours=3)
    analysis = StoredAnalysis(workspace._session)
    artists = analysis.works["artist"].to_numpy()
    accuracies = [
        np.mean(artists[(points @ points.T - 3 * np.eye(len(ids))).argmax(axis=1)] == artists)
        for points in (
            analysis.compute_layer_points("vision"),
            compute_unsupervised_points(analysis, "vision"),
        )
    ]
    assert accuracies[0] > accuracies[1] + 0.3


def test_ingest_and_analyze_store_same_vectors(
    ingested_workspace, image_directory, model_directory
):
    workspace = ingested_workspace
    workspace.ingest(image_directory, model=model_directory)  # embeds the stored thumbnails
    from_thumbnails = read_stored_vectors(workspace)
    workspace.query("MATCH (work:Artwork) SET work.extractor = 'full-0.0'", write=True)
    assert set(workspace.ingest(image_directory)["outcome"]) == {"remeasured"}
    assert np.isfinite(from_thumbnails).all()
    np.testing.assert_array_equal(read_stored_vectors(workspace), from_thumbnails)


def test_documented_query_uses_vector_index(empty_workspace, image_directory, tmp_path):
    manual = (Path(vasari.__file__).parents[1] / "docs/vision.md").read_text(encoding="utf-8")
    [cypher] = re.findall(r"```cypher\n(.*?)```", manual, re.DOTALL)
    works = empty_workspace.ingest(image_directory).sort_values("id", ignore_index=True)
    for width in (16, 24):  # the second model replaces the index
        empty_workspace.ingest(
            image_directory, model=save_tiny_siglip(tmp_path / str(width), width=width)
        )
        pooled = read_stored_vectors(empty_workspace)[:, :width].astype(float)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        cosines = pooled @ pooled[works["year"].idxmin()]
        rows = empty_workspace.query(cypher)
        assert rows["score"][0] == pytest.approx(1, abs=0.01)
        np.testing.assert_allclose(rows["score"], (1 + np.sort(cosines)[::-1][:10]) / 2, atol=0.01)


def test_update_and_external_image_use_stored_space(
    ingested_workspace, image_directory, model_directory, tmp_path
):
    workspace = ingested_workspace
    path = sorted(image_directory.glob("*.jpg"))[3]
    outside_path = shutil.copy(path, tmp_path / "outside.jpg")
    workspace.remove(path.name)
    workspace.analyze(model=model_directory, neighbours=5)
    before = {
        layer: workspace.similar(outside_path, layer=layer) for layer in ("vision", "combined")
    }
    workspace.ingest(image_directory)
    layers = workspace.analyze(update=True).set_index("layer")
    assert layers.loc["vision", "written"] < layers.loc["vision", "edges"] / 2
    for layer, expected in before.items():
        actual = workspace.similar(path, layer=layer)
        assert actual["id"].tolist() == expected["id"].tolist()
        np.testing.assert_allclose(actual["similarity"], expected["similarity"], atol=1e-4)


def test_unusable_model_changes_nothing(ingested_workspace, image_directory, tmp_path):
    workspace, directory = ingested_workspace, save_tiny_siglip(tmp_path / "model")
    thumbnail = next((workspace.folder / "thumbnails").rglob("*.jpg"))
    content = thumbnail.read_bytes()
    thumbnail.write_bytes(b"damaged")
    with pytest.raises(VasariError, match=f"failed on 1 thumbnail.*{thumbnail.name}"):
        workspace.analyze(model=directory)
    assert read_model(workspace._session.graph) is None

    thumbnail.write_bytes(content)
    workspace.ingest(image_directory, model=directory)
    workspace.remove(min(image_directory.glob("*.jpg")).name)
    workspace.remove(purge=True)
    save_tiny_siglip(directory, seed=1)
    with pytest.raises(ModelError, match="not the one that computed"):
        workspace.ingest(image_directory)
    assert get_status(workspace).loc["model", "value"] == str(directory)


def test_failed_model_change_marks_analysis_stale(ingested_workspace, model_directory, tmp_path):
    workspace = ingested_workspace
    workspace.analyze(model=model_directory, neighbours=3)
    next((workspace.folder / "thumbnails").rglob("*.jpg")).write_bytes(b"damaged")
    with pytest.raises(VasariError, match="failed on 1 thumbnail"):
        workspace.analyze(model=save_tiny_siglip(tmp_path / "model", seed=1))
    assert np.isnan(read_stored_vectors(workspace)).any()
    assert not read_state(workspace._session.graph).is_current


def test_failed_download_creates_no_workspace(image_directory, tmp_path, monkeypatch, run_cli):
    monkeypatch.delenv("VASARI_MODEL")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    exit_code, _, stderr = run_cli("run", image_directory, "-w", tmp_path / "workspace")
    assert exit_code == 1
    assert DEFAULT_MODEL in stderr
    assert "--model none" in " ".join(stderr.split())
    assert not (tmp_path / "workspace").exists()


def test_default_model_applies_only_to_new_workspace(
    empty_workspace, image_directory, model_directory, monkeypatch
):
    session = empty_workspace._session
    monkeypatch.setenv("VASARI_MODEL", str(model_directory))
    assert select_model(session, None).source == str(model_directory)
    empty_workspace.ingest(image_directory, model="none")
    assert select_model(session, None) is None
    empty_workspace.query("MATCH (w:Workspace) REMOVE w.model", write=True)  # as in format 1
    assert select_model(session, None) is None


def test_custom_layer_named_vision_is_kept(ingested_workspace, model_directory):
    """Version 0.1.0 allowed the name."""
    workspace = ingested_workspace
    workspace.query(
        "CREATE (l:Vasari:Layer {id: 'layer:vision', name: 'vision', kind: 'vectors'}) WITH l "
        "MATCH (w:Artwork) CREATE (w)-[:IN_LAYER {vector: [w.year, 1.0]}]->(l)",
        write=True,
    )
    layers = workspace.analyze(neighbours=3).set_index("layer")
    assert layers.loc["vision", "kind"] == "vectors"
    with pytest.raises(VasariError, match="custom layer named vision"):
        workspace.analyze(model=model_directory)
    workspace.layer.remove("vision", analyze=False)
    with pytest.raises(NotFound):
        workspace.layer.remove("absent")
    assert select_model(workspace._session, model_directory)


def test_layer_add_runs_supported_model_without_torch(
    ingested_workspace, model_directory, monkeypatch
):
    monkeypatch.setitem(sys.modules, "torch", None)
    row = ingested_workspace.layer.add("tiny", model=model_directory, analyze=False).iloc[0]
    assert (row["dimensions"], row["works"]) == (
        16,
        get_status(ingested_workspace)["value"]["works"],
    )


def test_dask_threads_compute_vision_vectors_in_persistent_processes(
    image_directory, model_directory, tmp_path
):
    distributed = pytest.importorskip("distributed")
    from vasari.ingest.cluster import extract_on_cluster

    paths, model = sorted(image_directory.glob("*.jpg"))[:4], resolve_model(str(model_directory))
    jobs = [ExtractionJob(path, "quick", model=model) for path in paths]
    absent_model = resolve_model(str(save_tiny_siglip(tmp_path / "model")))
    shutil.rmtree(tmp_path / "model")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        dask_worker = psutil.Process(cluster.workers[0].pid)
        results = list(extract_on_cluster(jobs, cluster.scheduler_address))
        children = set(dask_worker.children())
        results += extract_on_cluster(jobs, cluster.scheduler_address)
        assert set(dask_worker.children()) == children  # so neither loaded the model again
        assert sum("LokyProcess" in " ".join(child.cmdline()) for child in children) == 2
        with pytest.raises(ModelError, match=r"On the Dask worker.*has no config\.json"):
            list(
                extract_on_cluster(
                    [ExtractionJob(paths[0], model=absent_model)], cluster.scheduler_address
                )
            )
    expected = [extract_image_features(job).vision for job in jobs]
    np.testing.assert_equal([features.vision for features in results], 2 * expected)
