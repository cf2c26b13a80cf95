import shutil

import pytest

from tests.assertions import edit_catalogue, get_ids_by_file
from vasari.commands.explorer import Explorer
from vasari.demo.ground_truth import LINEAGE


def test_get_artist_career_matches_careers_study(demo_workspace):
    explorer = Explorer(demo_workspace._session)
    view = explorer.get_artist("Master of Hills")
    curves = demo_workspace.study.careers(artist="Master of Hills").details["curves"]
    assert view["shape"] == curves["shape"][0]
    assert view["career"].to_numpy() == pytest.approx(curves[list(view["career"])].to_numpy())
    assert "needs 15" in explorer.get_artist("Master of Discs")["no_career"]


def test_get_lineage_represents_each_artist_by_one_of_their_works(demo_workspace):
    explorer = Explorer(demo_workspace._session)
    steps = explorer.get_lineage(LINEAGE[0], LINEAGE[-1])["computed"]
    artists_by_work_id = explorer.get_collection()["works"].set_index("id")["artist"]
    for role in ("influencer", "influenced"):
        assert steps[f"{role}_work"].map(artists_by_work_id).tolist() == steps[role].tolist()
    for _, path in steps.groupby("path"):
        assert path["influencer_work"].tolist()[1:] == path["influenced_work"].tolist()[:-1]


def test_views_handle_anonymous_works_and_duplicates(empty_workspace, image_directory, tmp_path):
    def remove_names_and_add_duplicate(rows):
        rows[["artist", "artist_bio", "title", "style"]] = None
        rows.loc[len(rows)] = {"file": "again.jpg", "date": rows["date"][0]}

    original_file = edit_catalogue(image_directory, remove_names_and_add_duplicate)["file"][0]
    shutil.copy(image_directory / original_file, image_directory / "again.jpg")
    empty_workspace.run(image_directory)
    explorer, ids_by_file = Explorer(empty_workspace._session), get_ids_by_file(empty_workspace)
    assert explorer.get_artists()["artists"].empty
    assert explorer.get_links()["artists"].empty
    original_echoes, duplicate_echoes = (
        explorer.get_work(ids_by_file[file])["echoes"] for file in (original_file, "again.jpg")
    )
    assert original_echoes.equals(duplicate_echoes)
    assert len(original_echoes)
    report_html = empty_workspace.report(tmp_path / "report.html").read_text("utf-8")
    assert "Unknown artist" in report_html
    assert "No two artists are alike enough" in report_html
