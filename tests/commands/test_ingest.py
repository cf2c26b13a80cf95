import shutil
from collections import Counter

import pandas as pd
import pytest
from PIL import Image

import vasari
from tests.assertions import (
    assert_snapshots_equal,
    edit_catalogue,
    get_ids_by_file,
    query_scalar,
    take_graph_snapshot,
)
from vasari.errors import DatabaseError, VasariError
from vasari.registry.layers import RELATION_LAYERS


def get_first_image(directory):
    return min(directory.glob("*.jpg"))


def count_outcomes(rows):
    return Counter(rows["outcome"])


def test_ingest_stores_regions_relations_features_and_thumbnails(
    ingested_workspace, image_directory
):
    rows = ingested_workspace.query(
        """
        MATCH (work:Artwork)-[:HAS_REGION]->(region)
        WITH work, count(region) AS regions, sum(COUNT { (region)-[:CONTRASTS_WITH]->() }) AS pairs
        MATCH (:Artist)-[:CREATED]->(work)-[member:IN_LAYER]->(:Layer {name: 'compression'}),
              (:Style)<-[:IN_STYLE]-(work)-[:IN_COLLECTION]->(:Collection {name: 'paintings'})
        RETURN work.id AS id, regions, pairs, size(member.vector) AS features
        """
    )
    assert len(rows) == len(list(image_directory.glob("*.jpg")))
    assert (rows["pairs"] == rows["regions"] * (rows["regions"] - 1) // 2).all()
    assert set(rows["features"]) == {112}
    session = ingested_workspace._session
    assert all(session.get_thumbnail_path(work_id).exists() for work_id in rows["id"])
    contrast_keys = query_scalar(
        ingested_workspace, "MATCH ()-[contrast:CONTRASTS_WITH]->() RETURN keys(contrast) LIMIT 1"
    )
    assert set(contrast_keys) == set(RELATION_LAYERS)
    assert query_scalar(ingested_workspace, "MATCH (node:!Vasari) RETURN count(node)") == 0


def test_ingest_is_idempotent(ingested_workspace, image_directory):
    expected = take_graph_snapshot(ingested_workspace)
    assert set(count_outcomes(ingested_workspace.ingest(image_directory))) == {"unchanged"}
    assert_snapshots_equal(take_graph_snapshot(ingested_workspace), expected)


def test_ingest_applies_catalogue_edits_and_keeps_user_properties(
    ingested_workspace, image_directory
):
    edit_catalogue(image_directory, lambda rows: rows.insert(1, "room", "Attic"))
    ingested_workspace.ingest(image_directory)
    ingested_workspace.query("MATCH (work:Artwork) SET work.remark = 'mine'", write=True)
    edits = {"title": "New", "artist": "Ann Other", "artist_bio": "", "style": "Odd", "room": ""}

    def edit_rows(rows):
        rows.loc[0, list(edits)] = list(edits.values())

    file = edit_catalogue(image_directory, edit_rows)["file"][0]
    counts = count_outcomes(ingested_workspace.ingest(image_directory))
    assert (counts["updated"], counts["remeasured"]) == (1, 0)
    work = ingested_workspace.show(file).iloc[0]
    assert work[["title", "artist", "style"]].tolist() == ["New", "Ann Other", "Odd"]
    assert work["remark"] == "mine"
    assert "room" not in work
    list_artists = "MATCH (artist)-[:CREATED]->({file: $file}) RETURN collect(artist.name)"
    assert query_scalar(ingested_workspace, list_artists, file=file) == ["Ann Other"]


def test_ingest_prefixes_columns_that_collide_with_ids_or_scores(empty_workspace, image_directory):
    def edit_rows(rows):
        rows["id"], rows["creativity"], rows["a`b'}) DELETE w //"] = rows.index + 7, "high", "text"

    file = edit_catalogue(image_directory, edit_rows)["file"][0]
    empty_workspace.ingest(image_directory)
    work = empty_workspace.show(file).iloc[0]
    assert work["id"].startswith("w")
    assert "creativity" not in work
    assert work[["catalogue_id", "catalogue_creativity"]].tolist() == [7, "high"]
    assert work["a`b'}) DELETE w //"] == "text"


def test_ingest_keeps_ids_after_move_rename_and_rescan(ingested_workspace, image_directory):
    expected_ids = get_ids_by_file(ingested_workspace)
    new_directory = image_directory.rename(image_directory.with_name("moved"))
    renamed, rescanned = sorted(new_directory.glob("*.jpg"))[:2]
    title = ingested_workspace.show(renamed.name)["title"][0]
    renamed.rename(new_directory / "other-name.jpg")
    Image.open(rescanned).resize((700, 600)).save(rescanned)
    counts = count_outcomes(ingested_workspace.ingest(new_directory))
    assert (counts["added"], counts["remeasured"]) == (0, 1)
    expected_ids["other-name.jpg"] = expected_ids.pop(renamed.name)
    assert get_ids_by_file(ingested_workspace) == expected_ids
    assert ingested_workspace.show("other-name.jpg")["title"][0] == title


def test_ingest_keeps_ids_of_swapped_files(ingested_workspace, image_directory):
    ids = get_ids_by_file(ingested_workspace)
    first, second = sorted(image_directory.glob("*.jpg"))[:2]
    temporary_path = first.rename(image_directory / "temporary")
    second.rename(first)
    temporary_path.rename(second)
    ingested_workspace.ingest(image_directory)
    expected_ids = ids | {first.name: ids[second.name], second.name: ids[first.name]}
    assert get_ids_by_file(ingested_workspace) == expected_ids


def test_ingest_distinguishes_same_file_name_in_two_directories(
    empty_workspace, image_directory, tmp_path
):
    for name, image in zip("ab", sorted(image_directory.glob("*.jpg")), strict=False):
        (tmp_path / name).mkdir()
        shutil.copy(image, tmp_path / name / "001.jpg")
        empty_workspace.ingest(tmp_path / name)
    count_works = "MATCH (work:Artwork {file: '001.jpg'}) RETURN count(DISTINCT work.id)"
    assert query_scalar(empty_workspace, count_works) == 2


def test_ingest_reuses_stored_catalogue_columns_and_collection(
    empty_workspace, image_directory, tmp_path
):
    rows = pd.read_csv(image_directory / "catalogue.csv").rename(columns={"artist": "Xq"})
    catalogue = tmp_path / "elsewhere.csv"
    rows.to_csv(catalogue, index=False)
    (image_directory / "catalogue.csv").unlink()
    empty_workspace.ingest(image_directory, catalogue, columns={"artist": "Xq"}, collection="Loan")
    assert set(count_outcomes(empty_workspace.ingest(image_directory))) == {"unchanged"}
    catalogue.unlink()
    assert set(count_outcomes(empty_workspace.ingest(image_directory))) == {"unchanged"}
    work = empty_workspace.show(rows["file"][0]).iloc[0]
    assert (work["artist"], work["collection"]) == (rows["Xq"][0], "Loan")


def test_status_lists_skipped_file_until_it_is_fixed(ingested_workspace, image_directory):
    html_file, broken_link = image_directory / "page.jpg", image_directory / "link.jpg"
    html_file.write_text("<html>Not found</html>")
    broken_link.symlink_to(image_directory / "missing")
    assert count_outcomes(ingested_workspace.ingest(image_directory))["skipped"] == 2
    reasons = ingested_workspace.status().query("item == 'skipped'").set_index("value")["detail"]
    assert "cannot be opened" in reasons["link.jpg"]
    assert "web page" in reasons["page.jpg"]
    Image.open(get_first_image(image_directory)).rotate(180).save(html_file)
    broken_link.unlink()
    assert count_outcomes(ingested_workspace.ingest(image_directory))["added"] == 1
    assert "skipped" not in ingested_workspace.status()["item"].tolist()


def test_ingest_keeps_work_of_corrupted_file_and_reports_it_each_time(
    ingested_workspace, image_directory
):
    expected_ids = get_ids_by_file(ingested_workspace)
    get_first_image(image_directory).write_bytes(b"")
    for _ in range(2):
        assert count_outcomes(ingested_workspace.ingest(image_directory))["skipped"] == 1
    assert get_ids_by_file(ingested_workspace) == expected_ids


def test_ingest_remeasures_after_crop_change(ingested_workspace, image_directory):
    def edit_rows(rows):
        rows.loc[0, "crop"] = "0, 0, 0.9, 0.9"

    file = edit_catalogue(image_directory, edit_rows)["file"][0]
    assert count_outcomes(ingested_workspace.ingest(image_directory))["remeasured"] == 1
    box = query_scalar(
        ingested_workspace,
        "MATCH ({file: $file})-[:HAS_IMAGE]->(image) RETURN image.box",
        file=file,
    )
    assert box == pytest.approx([0, 0, 0.9, 0.9], abs=0.01)


def test_ingest_does_not_attribute_workshop_or_anonymous_works(empty_workspace, image_directory):
    names = ["Gogh, Vincent van", "Workshop of Vincent van Gogh", "Unknown", "Unknown"]

    def edit_rows(rows):
        rows["artist_bio"] = ""
        rows.loc[:3, "artist"] = names

    edit_catalogue(image_directory, edit_rows)
    empty_workspace.ingest(image_directory)
    rows = empty_workspace.query(
        """
        MATCH (artist:Artist)-[credit]->() WHERE artist.name =~ '.*(Gogh|Unknown).*'
        RETURN artist.id AS id, type(credit) AS type ORDER BY type
        """
    )
    assert rows["type"].tolist() == ["ASSOCIATED_WITH", "CREATED"]
    assert rows["id"][0] == rows["id"][1]


def test_ingest_keeps_artist_node_when_commonest_spelling_changes(empty_workspace, image_directory):
    def ingest_spellings(*names):
        def edit_rows(rows):
            rows["artist_bio"] = "1866-1944"
            rows.loc[:2, "artist"] = names

        edit_catalogue(image_directory, edit_rows)
        empty_workspace.ingest(image_directory)

    ingest_spellings("Vasily Kandinsky", "Vasily Kandinsky", "Wassily Kandinsky")
    empty_workspace.query(
        "MATCH (artist:Artist {name: 'Vasily Kandinsky'}) SET artist.note = 'mine'", write=True
    )
    ingest_spellings("Vasily Kandinsky", "Wassily Kandinsky", "Wassily Kandinsky")
    rows = empty_workspace.query(
        "MATCH (artist {note: 'mine'})-[:CREATED]->(work) "
        "RETURN artist.name, artist.birth, count(work)"
    )
    assert rows.to_numpy().tolist() == [["Wassily Kandinsky", 1866, 3]]


def test_ingest_rejects_second_ensemble(ingested_workspace, image_directory, tmp_path):
    (tmp_path / "more").mkdir()
    Image.open(get_first_image(image_directory)).rotate(180).save(tmp_path / "more/new.jpg")
    with pytest.raises(VasariError, match="full ensemble"):
        ingested_workspace.ingest(tmp_path / "more", ensemble="quick")
    assert len(get_ids_by_file(ingested_workspace)) == len(list(image_directory.glob("*.jpg")))


def test_ingest_remeasures_old_extractor_version_that_analyze_rejects(
    ingested_workspace, image_directory
):
    ingested_workspace.query(
        "MATCH (work:Artwork) WITH work LIMIT 2 SET work.extractor = 'full-0.0'", write=True
    )
    with pytest.raises(VasariError, match=r"2 with full-0\.0"):
        ingested_workspace.analyze()
    assert count_outcomes(ingested_workspace.ingest(image_directory))["remeasured"] == 2


def test_status_rejects_newer_workspace_format(empty_workspace):
    empty_workspace.query("MATCH (workspace:Workspace) SET workspace.format = 99", write=True)
    with (
        vasari.open(empty_workspace.folder) as reopened,
        pytest.raises(DatabaseError, match="format 99"),
    ):
        reopened.status()


def test_ingest_creates_no_workspace_for_invalid_request(tmp_path):
    with vasari.open(tmp_path / "new") as workspace:
        with pytest.raises(VasariError, match="no images"):
            workspace.ingest(tmp_path)
        with pytest.raises(VasariError, match="no workspace"):
            workspace.rank()
    assert not (tmp_path / "new").exists()
