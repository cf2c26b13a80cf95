import io
import logging

import pandas as pd
import pytest

from tests.commands.artist_graph import create_artist_graph
from vasari.demo.ground_truth import LINEAGE
from vasari.errors import NotAnalysed, NotFound, VasariError

GRIDS, WINDOWS, TILES, VEILS = LINEAGE


def test_path_recovers_true_lineage(demo_workspace):
    steps = demo_workspace.path("grids", "veils", k=5)
    strongest = steps[steps["path"] == 1]
    assert [*strongest["influencer"], VEILS] == [GRIDS, *strongest["influenced"]] == list(LINEAGE)
    assert strongest["strength"].tolist() == pytest.approx([strongest["score"].prod()] * 3)
    assert (strongest["path_lift"] == strongest["lift"].min()).all()
    assert (strongest["path_works"] == strongest["works"].sum()).all()
    assert steps["strength"].is_monotonic_decreasing
    shortest = demo_workspace.query(
        "MATCH path = SHORTEST 1 (:Artist {name: $a})-[:MAY_HAVE_INFLUENCED]->+"
        "(:Artist {name: $b}) RETURN path",
        {"a": GRIDS, "b": VEILS},
    )
    assert shortest["path"][0]["nodes"][-1]["name"] == VEILS


def test_path_layers_restrict_links_to_supporting_layers(demo_workspace):
    link = demo_workspace.influences().query("influenced.str.endswith('Threads')").iloc[0]
    ends, supporting = link[["influencer", "influenced"]], link["layers"]
    others = [name for name in demo_workspace.rank("layers")["layer"] if name not in supporting]
    assert len(demo_workspace.path(*ends, k=1, layers=supporting[0].upper())) == 1
    assert len(demo_workspace.path(*ends, k=1, layers="combined")) == 1
    assert len(demo_workspace.path(*ends, k=1, layers=others)) != 1


@pytest.mark.parametrize("layers", [None, "compression", ["colour", "regions"]])
def test_path_between_works_is_connected_and_chronological(demo_workspace, layers):
    parameters = {"from": WINDOWS, "to": TILES}
    target = demo_workspace.query(named="works-between", parameters=parameters).iloc[0]
    steps = demo_workspace.path(WINDOWS, target["file"], k=4, layers=layers)
    assert steps["path"].max() > 1
    assert (steps["influencer_year"] < steps["influenced_year"]).all()
    for _, path in steps.groupby("path"):
        assert path["influencer_artist"].iloc[0] == WINDOWS
        assert [*path["influencer_id"][1:], target["id"]] == path["influenced_id"].tolist()
    from_work = demo_workspace.path(steps["influencer_id"][0], target["id"], k=1, layers=layers)
    assert from_work["strength"][0] == steps["strength"][0]
    assert demo_workspace.path(target["id"], GRIDS, layers=layers).empty


def test_path_without_layer_finds_as_many_paths_as_with_one(demo_workspace):
    pairs = demo_workspace.query(
        """
        MATCH (a:Artwork)-[echo:SIMILAR_AREA]->(b:Artwork)
        WHERE echo.implication > 0 AND NOT EXISTS { (a)-[:MAY_HAVE_INFLUENCED]->+(b) }
        RETURN a.id, b.id ORDER BY a.id, b.id LIMIT 3
        """
    )
    assert len(pairs) == 3
    for source, target in pairs.itertuples(index=False):
        in_layer = demo_workspace.path(source, target, layers="area")
        steps = demo_workspace.path(source, target)
        assert steps["path"].nunique() >= in_layer["path"].nunique() > 0
        assert set(steps["basis"]) == {"echoes"}
        assert (steps["path_lift"] > 0).all()


def test_path_cli_reports_missing_path(demo_workspace, run_cli):
    exit_code, stdout, stderr = run_cli(
        "path", "veils", "grids", "-w", demo_workspace.folder, "--format", "csv"
    )
    assert exit_code == 0
    assert f"There is no path from {VEILS} to {GRIDS}" in stderr
    assert {"path", "step", "influencer", "score"} < set(pd.read_csv(io.StringIO(stdout)))


def test_path_cli_prints_steps_and_caveat(demo_workspace, run_cli):
    _, stdout, stderr = run_cli("path", "grids", "veils", "-k", 1, "-w", demo_workspace.folder)
    assert stdout.count(TILES) == 2
    assert stdout.count("times likelier than dates alone") == 4
    assert "The path rests on" in stdout
    assert "not proof" in stderr


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"target": "Grids"}, VasariError, "Both ends"),
        ({"target": "Vells"}, NotFound, "Did you mean"),
        ({"target": "veils", "k": 0}, VasariError, "`k` must be between 1 and 100, got 0"),
        ({"target": "veils", "layers": "smell"}, NotFound, "no layer 'smell'"),
        ({"target": "veils", "layers": "area", "documented": True}, VasariError, "no layer"),
    ],
)
def test_path_rejects_invalid_options(demo_workspace, options, error, message):
    with pytest.raises(error, match=message):
        demo_workspace.path("grids", **options)


def test_path_documented_needs_no_analysis_and_respects_life_dates(empty_workspace, caplog):
    create_artist_graph(empty_workspace._session.graph)
    steps = empty_workspace.path("Ada", "Cy", documented=True)
    assert steps["influenced"].tolist() == ["Bea", "Ed", "Cy"]
    assert steps.loc[0, ["documented", "sources"]].tolist() == [["taught"], ["letters"]]
    assert "score" not in steps
    with caplog.at_level(logging.INFO, "vasari"):
        assert empty_workspace.path("Bea", "Di", documented=True).empty
    assert "no documented path from Bea to Di" in caplog.text
    with pytest.raises(NotAnalysed):
        empty_workspace.path("Ada", "Cy")
