"""Which files are the same work, and what a new measurement keeps."""

import shutil

from PIL import Image, ImageEnhance

HEADER = "file,artist,title,date"
FERRY = "a.jpg,Ida Elm,Ferry,1900"
READ_WORKS = "MATCH (w:Artwork) RETURN w.title, w.artist, w.year, w.note ORDER BY w.title"
READ_PATH = "MATCH (i:Image) RETURN i.path"


def test_ingest_keeps_original_when_copy_has_other_row(empty_workspace, write_directory, run_query):
    original = write_directory("main", HEADER, FERRY, pictures={"a.jpg": 0})
    loans = write_directory(
        "loans", "file,artist,title,lender", "a.jpg,,Loan 7,Oslo", pictures={"a.jpg": 0}
    )
    empty_workspace.ingest(original)
    assert "a copy of" in empty_workspace.ingest(loans)["problem"][0]
    assert run_query(READ_PATH) == [[str(original / "a.jpg")]]
    assert run_query("MATCH (w:Artwork) RETURN w.lender, w.collection") == [["Oslo", "main"]]
    shutil.rmtree(original)
    empty_workspace.ingest(loans)
    assert run_query(READ_WORKS) == [["Ferry", "Ida Elm", 1900, None]]
    empty_workspace.ingest(loans, loans / "catalogue.csv")
    assert run_query(READ_WORKS) == [["Loan 7", None, 1900, None]]


def test_ingest_fills_missing_values_from_copy(empty_workspace, write_directory, run_query):
    loans = write_directory("loans", "file,title", "a.jpg,Loan 7", pictures={"a.jpg": 0})
    empty_workspace.ingest(loans)
    empty_workspace.ingest(write_directory("main", HEADER, FERRY, pictures={"a.jpg": 0}))
    empty_workspace.ingest(loans)
    assert run_query(READ_WORKS) == [["Loan 7", "Ida Elm", 1900, None]]


def test_ingest_applies_edit_to_either_of_two_equal_directories(
    empty_workspace, write_directory, run_query
):
    first, second = (write_directory(x, HEADER, FERRY, pictures={"a.jpg": 0}) for x in "ab")
    empty_workspace.ingest(first)
    empty_workspace.ingest(second)
    empty_workspace.ingest(write_directory("a", HEADER, FERRY.replace("Ferry", "Barge")))
    empty_workspace.ingest(second)
    assert run_query(READ_WORKS) == [["Barge", "Ida Elm", 1900, None]]


def test_ingest_adds_work_for_other_picture_under_reused_name(
    empty_workspace, write_directory, run_query
):
    inbox = write_directory("inbox", HEADER, FERRY, pictures={"a.jpg": 0})
    [old_id] = empty_workspace.ingest(inbox)["id"]
    run_query("MATCH (w:Artwork) SET w.note = 'mine'")
    archive = inbox.rename(inbox.with_name("archive"))
    write_directory("inbox", HEADER, "a.jpg,Oda Fir,Cow,1700", pictures={"a.jpg": 5})
    outcome = empty_workspace.ingest(inbox).iloc[0]
    assert outcome["outcome"] == "added"
    assert old_id in outcome["problem"]
    expected = [["Cow", "Oda Fir", 1700, None], ["Ferry", "Ida Elm", 1900, "mine"]]
    assert run_query(READ_WORKS) == expected
    assert empty_workspace.ingest(inbox)["outcome"].tolist() == ["unchanged"]
    assert empty_workspace.ingest(archive)["id"].tolist() == [old_id]
    assert run_query(READ_WORKS) == expected
    assert sorted(run_query(READ_PATH)) == [[str(x / "a.jpg")] for x in (archive, inbox)]


def test_ingest_adds_work_for_other_picture_with_unchanged_row(empty_workspace, write_directory):
    empty_workspace.ingest(write_directory("inbox", HEADER, FERRY, pictures={"a.jpg": 0}))
    outcomes = empty_workspace.ingest(write_directory("inbox", pictures={"a.jpg": 5}))
    assert outcomes["outcome"].tolist() == ["added"]


def test_ingest_keeps_work_and_annotations_for_better_scan(
    empty_workspace, write_directory, run_query
):
    directory = write_directory("images", HEADER, FERRY, pictures={"a.jpg": 0})
    [work_id] = empty_workspace.ingest(directory)["id"]
    run_query(
        "MATCH (w:Artwork)-[edge:CREATED|IN_COLLECTION|HAS_IMAGE]-(node) "
        "SET w.note = 'mine', w.title = 'Mine', edge.note = 'mine', node.note = 'mine'"
    )
    run_query(
        "MATCH (first:Region {rank: 1})-[edge:CONTRASTS_WITH]->(second {rank: 2}), "
        "(third:Region {rank: 3}) SET first.note = 'sky', edge.note = 'mine', third.centre_x = 9.0 "
        "CREATE (:Letter)-[:MENTIONS]->(third)"
    )
    with Image.open(directory / "a.jpg") as image:
        scan = ImageEnhance.Brightness(image.resize((image.width * 2, image.height * 2)))
        scan.enhance(1.02).save(directory / "a.png")
    (directory / "a.jpg").unlink()
    write_directory("images", HEADER, "a.png,Ida Elm,Ferry,1901")
    outcome = empty_workspace.ingest(directory).iloc[0]
    assert outcome[["id", "outcome"]].tolist() == [work_id, "remeasured"]
    assert run_query(READ_WORKS) == [["Mine", "Ida Elm", 1901, "mine"]]
    assert run_query("MATCH (:Artwork)-[{note: 'mine'}]-({note: 'mine'}) RETURN count(*)") == [[3]]
    assert run_query(
        "MATCH (:Artwork)-[:HAS_REGION]->(region:Region)-[:CONTRASTS_WITH {note: 'mine'}]->() "
        "RETURN region.note"
    ) == [["sky"]]
    assert run_query(
        "MATCH (:Letter)-->(region)<-[:HAD_REGION]-(:Artwork) "
        "RETURN region:FormerRegion, region:Region, COUNT { (region)-[:CONTRASTS_WITH]-() }"
    ) == [[True, False, 0]]
    [[ranks, pair_count]] = run_query(
        "MATCH (:Artwork)-[:HAS_REGION]->(region:Region) "
        "RETURN collect(region.rank), COUNT { ()-[:CONTRASTS_WITH]->() }"
    )
    assert sorted(ranks) == list(range(1, len(ranks) + 1))
    assert pair_count == len(ranks) * (len(ranks) - 1) // 2


def test_ingest_restores_thumbnails_without_replacing_regions(
    empty_workspace, write_directory, run_query
):
    directory = write_directory("images", HEADER, FERRY, pictures={"a.jpg": 0})
    [work_id] = empty_workspace.ingest(directory)["id"]
    thumbnail = empty_workspace._session.get_thumbnail_path(work_id)
    read_regions = "MATCH (region:Region) RETURN elementId(region) ORDER BY region.rank"
    expected = thumbnail.read_bytes(), run_query(read_regions)
    thumbnail.unlink()
    assert empty_workspace.ingest(directory)["outcome"].tolist() == ["unchanged"]
    assert (thumbnail.read_bytes(), run_query(read_regions)) == expected


def test_ingest_reports_documents_and_misnamed_images(empty_workspace, write_directory, run_query):
    directory = write_directory("images", pictures={"a.jpg": 0, "b.dat": 1})
    (directory / "scan.pdf").write_bytes(b"%PDF-1.4")
    (directory / "readme").write_text("text")
    outcomes = empty_workspace.ingest(directory).set_index("file")
    expected = {"a.jpg": "added", "b.dat": "skipped", "scan.pdf": "skipped"}
    assert outcomes["outcome"].to_dict() == expected
    assert "PDF" in outcomes["problem"]["scan.pdf"]
    run_query("MATCH (skipped:Skipped {file: 'scan.pdf'}) SET skipped.note = 'mine'")
    empty_workspace.ingest(directory)
    read_skipped = "MATCH (node) WHERE node.reason IS NOT NULL RETURN node:Skipped, node.note"
    assert [True, "mine"] in run_query(read_skipped)
    for name in ("scan.pdf", "b.dat"):
        (directory / name).unlink()
    empty_workspace.ingest(directory)
    assert run_query(read_skipped) == [[False, "mine"]]
