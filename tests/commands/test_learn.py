import io
import itertools

import numpy as np
import pandas as pd
import pytest

from tests.learn_extra import requires_learn_extra
from vasari.errors import NotFound, TooLittleData, VasariError

pytestmark = requires_learn_extra


def read_works(workspace):
    rows = workspace.query("MATCH (w:Artwork) RETURN w {.*} AS work ORDER BY w.file")
    return pd.DataFrame(rows["work"].tolist())


def count_artist_edges(workspace):
    rows = workspace.query("MATCH (:Artist)-[r]->(:Artist) RETURN type(r) AS type, count(*) AS n")
    return rows.set_index("type")["n"].to_dict()


def test_learn_label_stores_predictions_separately(empty_workspace, image_directory, run_cli):
    workspace, catalogue_path = empty_workspace, image_directory / "catalogue.csv"
    catalogue = pd.read_csv(catalogue_path, dtype=str)[["file", "artist", "date"]]
    catalogue = catalogue.sort_values("file", ignore_index=True)
    is_early = catalogue["date"].str.extract(r"(\d{4})")[0].astype(int) < 1935
    catalogue["Genre"] = np.where(is_early, "Early", "Late")
    catalogue.loc[[0, 9], "Genre"] = None, "unknown"
    catalogue.loc[20, "Genre"] = catalogue.loc[20, "Genre"].lower()
    catalogue.loc[[3, 4], "date"] = None, "1900-1960"
    catalogue.to_csv(catalogue_path, index=False)
    workspace.run(image_directory)
    before = read_works(workspace)

    arguments = "learn", "label", "genre", "--format", "csv", "-w", workspace.folder
    exit_code, stdout, stderr = run_cli(*arguments)
    assert exit_code == 0
    assert all(phrase in stderr for phrase in ("blind", "linear model by a tenth", "network"))
    assert sorted(pd.read_csv(io.StringIO(stdout))["file"]) == catalogue["file"][[0, 9]].tolist()
    result = workspace.learn.label("year")
    assert result.scores["model"].tolist() == ["blind", "linear", "network"]
    assert list(result.scores) == ["model", "measure", "score", "low", "high", "known_artists"]
    assert list(result.predictions) == [
        *("id", "file", "artist", "title", "year"),
        *("learned_year", "learned_year_confidence", "learned_year_from", "learned_year_to"),
    ]

    after = read_works(workspace)
    pd.testing.assert_frame_equal(after[before.columns], before)
    assert all(name.startswith("learned_") for name in after.columns.difference(before.columns))
    assert after["learned_genre"].dropna().index.tolist() == [0, 9]
    assert set(after["learned_genre"].dropna()) <= {"Early", "Late"}
    assert after["learned_genre_confidence"].dropna().between(0.5, 1).all()
    assert after["learned_year"].dropna().index.tolist() == [3, 4]
    assert 1900 <= after["learned_year_from"][4] <= after["learned_year_to"][4] <= 1960

    workspace.query("MATCH (w:Artwork) SET w.Genre = coalesce(w.Genre, 'Late')", write=True)
    workspace.learn.label("genre")
    assert read_works(workspace)["learned_genre"].dropna().index.tolist() == [9]
    workspace.query("MATCH (w:Artwork {Genre: 'unknown'}) SET w.Genre = 'Late'", write=True)
    assert "nothing to fill in" in workspace.learn.label("genre").sentences[-1]
    assert "learned_genre" not in read_works(workspace)
    with pytest.raises(NotFound, match="No work has a style"):
        workspace.learn.label("style")
    with pytest.raises(VasariError, match="`label` must be one of style, genre, year, got 'title'"):
        workspace.learn.label("title")


def test_learn_influence_stores_separate_edge_type(ingested_workspace, tmp_path):
    workspace, links_path = ingested_workspace, tmp_path / "influences.csv"
    workspace.analyze()
    with pytest.raises(TooLittleData, match=r"`link\('influences.csv'\)`"):
        workspace.learn.influence()
    artists = workspace.query(
        "MATCH (a:Artist)-[:CREATED]->(w) RETURN a.name AS name, min(w.year) AS year ORDER BY year"
    )
    pairs = list(itertools.pairwise(artists["name"]))
    pd.DataFrame(pairs, columns=["influencer", "influenced"]).to_csv(links_path, index=False)
    workspace.link(links_path)
    counts_before = count_artist_edges(workspace)

    predictions = workspace.learn.influence().predictions
    pd.testing.assert_frame_equal(workspace.learn.influence().predictions, predictions)
    assert count_artist_edges(workspace) == counts_before | {"LEARNED_INFLUENCE": len(predictions)}
    assert not {*pairs} & {*map(tuple, predictions[["influencer", "influenced"]].to_numpy())}
    data = workspace.pyg(layers=[], regions=False)
    edge_names = np.array(data["artist"].name)[data["influenced"].edge_index.numpy()]
    assert {*map(tuple, edge_names.T)} == {*pairs}
