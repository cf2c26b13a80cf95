"""Precocity, artists' best years and rank intervals, through the commands that show them."""

import logging
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from vasari.errors import NotAnalysed, TooLittleData
from vasari.figures.style import render_figure


def test_commands_say_why_a_work_has_no_precocity(demo_workspace, caplog):
    works = demo_workspace.rank().sort_values("year")
    with caplog.at_level(logging.INFO, logger="vasari"):
        scored = demo_workspace.rank(by="precocity")
    for work_id, reason in zip(works["id"].iloc[[0, -1]], ("past", "future"), strict=True):
        assert work_id not in scored["id"].tolist()
        assert f"works: too little {reason}" in caplog.text
        assert f"too little {reason}" in demo_workspace.show(work_id)["precocity_missing"][0]
        with pytest.raises(TooLittleData, match=f"no precocity: too little {reason}"):
            demo_workspace.why(work_id, by="precocity")
    assert "precocity_missing" not in demo_workspace.show(scored["id"][0])


def test_rank_until_gives_no_precocity_to_last_years(demo_workspace):
    assert 1915 < demo_workspace.rank(by="precocity", until=1930)["year"].max() <= 1925


def test_why_precocity_matches_rank_and_names_other_artists(demo_workspace):
    work = demo_workspace.rank(by="precocity", top=1).iloc[0]
    rows = demo_workspace.why(work["id"], by="precocity").set_index("layer")
    in_colour = demo_workspace.rank(by="precocity", layer="colour").set_index("id")["precocity"]
    assert rows["precocity"]["combined"] == pytest.approx(work["precocity"], abs=1e-4)
    assert rows["precocity"]["colour"] == pytest.approx(in_colour[work["id"]], abs=1e-4)
    works = demo_workspace.rank().set_index("id")
    past, future = (works.loc[rows[column]["combined"]] for column in ("past_ids", "future_ids"))
    assert past["year"].max() < work["year"] < future["year"].min()
    assert work["artist"] not in {*past["artist"], *future["artist"]}


def test_similar_scores_precocity_of_external_image(demo_workspace, tmp_path, run_cli):
    work = demo_workspace.rank(years="1960-", by="originality", top=1).iloc[0]
    image_path = tmp_path / "new.png"
    Image.open(demo_workspace.folder / "demo-paintings" / work["file"]).save(image_path)
    assert demo_workspace.similar(image_path, year=1940)["image_precocity_raw"][0] > 1
    exit_code, stdout, stderr = run_cli(
        "similar", image_path, "--year", 1990, "-w", demo_workspace.folder
    )
    assert (exit_code, "precocity" in stdout) == (0, False)
    assert "no precocity: too little future" in stderr


def test_timemachine_rescores_precocity(demo_workspace):
    work = demo_workspace.rank(by="precocity", years="1920s", top=1).iloc[0]
    [row] = demo_workspace.study.timemachine(work["id"], to=1965).table.to_dict("records")
    assert row["precocity_before"] == pytest.approx(work["precocity"], abs=1e-4)
    assert row["precocity_raw_after"] < row["precocity_raw_before"]
    study = demo_workspace.study.timemachine(work["id"], to=2000)
    assert study.table["precocity_after"].isna().all()
    assert "Precocity is not compared for 1 work" in study.summary
    assert render_figure(study.figure, "png", dpi=30)


def test_evolution_of_precocity_ends_at_stored_scores(demo_workspace):
    table = demo_workspace.study.evolution(by="precocity", step=25).table.set_index("id")
    stored = demo_workspace.rank(by="precocity").set_index("id")["precocity"]
    np.testing.assert_allclose(table["last"][stored.index], stored, atol=1e-4)


def test_update_adds_precocity_to_analysis_of_earlier_version(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze(neighbours=3)
    expected = workspace.rank(by="precocity")
    workspace.query(
        "MATCH (node:Artwork|Analysis) "
        "REMOVE node.precocity, node.precocity_raw, node.score_version",
        write=True,
    )
    assert "Run `analyze()`" in workspace.show(expected["id"][0])["precocity_missing"][0]
    for command in (workspace.rank, workspace.study.stability):
        with pytest.raises(NotAnalysed, match=r"precocity.*Run `analyze\(\)`"):
            command(by="precocity")
    workspace.analyze(update=True)
    pd.testing.assert_frame_equal(workspace.rank(by="precocity"), expected, atol=1e-4)


def test_rank_intervals_refer_to_listed_rows_and_score(ingested_workspace, caplog):
    workspace = ingested_workspace
    workspace.analyze(neighbours=3)
    for score in ("originality", "precocity"):
        workspace.study.stability(by=score, draws=10)
        for what in ("works", "artists"):
            stored = workspace.rank(what, by=score)
            unrestricted = workspace.rank(what, by=score, years="1000-")
            pd.testing.assert_frame_equal(unrestricted, stored, check_dtype=False)
            for options in ({"by": score, "years": "1930-"}, {"by": f"{score}_raw"}):
                rows = workspace.rank(what, **options).dropna(subset="rank_low")
                assert rows.eval("1 <= rank_low <= rank <= rank_high").all()
                assert rows["rank_high"].max() <= len(rows)
                assert workspace.rank(what, top=3, **options).equals(rows[:3])
    limited = workspace.rank(by="originality", per_artist=1)
    assert limited["rank_high"].max() == len(limited)

    shutil.rmtree(workspace.folder / "cache")
    assert "rank_low" in workspace.rank("artists", by="originality")
    with caplog.at_level(logging.INFO, logger="vasari"):
        assert "rank_low" not in workspace.rank(by="originality_raw")
    assert "study.stability(by='originality')" in caplog.text
