"""What a user has added to an artist stays with that person."""

import pytest

READ_ARTISTS = (
    "MATCH (a:Artist) RETURN a.name, a.birth, a.note, COUNT { (a)<-[:MENTIONS]-() }, "
    "COLLECT { MATCH (a)-[:CREATED]->(w) RETURN w.file ORDER BY w.file } AS files ORDER BY files"
)
ANNOTATE = "MATCH (a:Artist {name: $name}) SET a.note = $note CREATE (:Letter)-[:MENTIONS]->(a)"


@pytest.fixture
def ingest_artists(empty_workspace, write_directory):
    """A function that ingests a work for each of `names`, in the files 0.jpg, 1.jpg and so on."""

    def ingest(*names, **options):
        lines = (f'{index}.jpg,"{name}",Study' for index, name in enumerate(names))
        pictures = {f"{index}.jpg": index for index in range(len(names))}
        directory = write_directory("images", "file,artist,title", *lines, pictures=pictures)
        return empty_workspace.ingest(directory, **options)

    return ingest


def test_ingest_keeps_node_when_namesake_takes_its_id(ingest_artists, run_query):
    elder = ("Piet Vos (1600-1660)", "Piet Vos", "Piet Vos")
    ingest_artists(*elder)
    run_query(ANNOTATE, name="Piet Vos", note="guild")
    run_query("MATCH ()-[credit:CREATED]->({file: '1.jpg'}) SET credit.note = 'signed'")
    ingest_artists(*elder, "Piet Vos (1880-1950)")
    assert run_query(READ_ARTISTS) == [
        ["Piet Vos", 1600, "guild", 1, ["0.jpg"]],
        ["Piet Vos", None, None, 0, ["1.jpg", "2.jpg"]],
        ["Piet Vos", 1880, None, 0, ["3.jpg"]],
    ]
    assert run_query("MATCH ()-[:CREATED {note: 'signed'}]->(w) RETURN w.file") == [["1.jpg"]]


def test_ingest_keeps_annotated_artist_without_works_apart_from_namesake(ingest_artists, run_query):
    ingest_artists("Piet Vos (1600-1660)")
    run_query("MATCH (a:Artist) SET a.note = 'guild'")
    ingest_artists("Ida Elm", "Piet Vos (1880-1950)")
    assert run_query(READ_ARTISTS) == [
        ["Piet Vos", 1600, "guild", 0, []],
        ["Ida Elm", None, None, 0, ["0.jpg"]],
        ["Piet Vos", 1880, None, 0, ["1.jpg"]],
    ]
    ingest_artists("Piet Vos (1600-1660)", "Ida Elm")
    assert run_query(READ_ARTISTS) == [
        ["Piet Vos", 1600, "guild", 0, ["0.jpg"]],
        ["Ida Elm", None, None, 0, ["1.jpg"]],
    ]


def test_ingest_moves_properties_labels_and_edges_on_merge(ingest_artists, run_query, tmp_path):
    names = ("Sodoma", "Giovanni Bazzi", "Ida Elm")
    ingest_artists(*names)
    run_query(ANNOTATE, name="Sodoma", note="first")
    run_query(ANNOTATE, name="Giovanni Bazzi", note="second")
    run_query(
        "MATCH (a:Artist {name: 'Giovanni Bazzi'})-[credit]->(w), (b:Artist {name: 'Ida Elm'}), "
        "(c:Artist {name: 'Sodoma'}) SET a:Sienese, a.school = 'Siena', credit.note = 'signed' "
        "CREATE (b)-[:ASSOCIATED_WITH {role: 'restorer'}]->(w), (a)-[:MAY_BE]->(c), "
        "(a)-[:SAME_AS {linked: true, source: 's', note: 'x', citation: 'p. 1'}]->(person:Person), "
        "(c)-[:SAME_AS {linked: true, source: 's', note: 'y', citation: 'p. 2'}]->(person)"
    )
    (tmp_path / "artists.csv").write_text("spelling,artist\nGiovanni Bazzi,Sodoma")
    ingest_artists(*names, artists=tmp_path / "artists.csv")
    assert run_query(READ_ARTISTS) == [
        ["Sodoma", None, "first", 2, ["0.jpg", "1.jpg"]],
        ["Ida Elm", None, None, 0, ["2.jpg"]],
    ]
    assert run_query(
        "MATCH (a:Sienese)-[:MAY_BE]->(a)-[{note: 'signed'}]->(w)<-[{role: 'restorer'}]-() "
        "RETURN a.note_giovanni_bazzi, a.school, w.artist"
    ) == [["second", "Siena", "Sodoma"]]
    [notes] = run_query("MATCH ()-[link:SAME_AS]->() RETURN link.note, link.note_2")
    assert sorted(notes) == ["x", "y"]
    [[citation]] = run_query("MATCH ()-[link:SAME_AS]->() RETURN link.citation")
    assert sorted(citation.split("; ")) == ["p. 1", "p. 2"]


def test_ingest_keeps_node_and_corrections_when_name_is_respelled(ingest_artists, run_query):
    ingest_artists("Aleida Brinck (1610-1670)")
    run_query(ANNOTATE + " SET a.birth = 1611", name="Aleida Brinck", note="mine")
    for _ in range(2):
        ingest_artists("Aleida Brink (1610-1670)")
        assert run_query(READ_ARTISTS) == [["Aleida Brink", 1611, "mine", 1, ["0.jpg"]]]


def test_ingest_leaves_notes_with_artist_when_work_is_reattributed(ingest_artists, run_query):
    ingest_artists("Piet Vos")
    run_query(ANNOTATE, name="Piet Vos", note="mine")
    run_query("MATCH ()-[credit:CREATED]->() SET credit.note = 'signed'")
    ingest_artists("Ida Elm")
    assert run_query(READ_ARTISTS) == [
        ["Piet Vos", None, "mine", 1, []],
        ["Ida Elm", None, None, 0, ["0.jpg"]],
    ]
    read_credit = "MATCH (a)-[credit {note: 'signed'}]->() RETURN a.name, type(credit)"
    assert run_query(read_credit) == [["Piet Vos", "FORMER_CREATED"]]
    ingest_artists("Piet Vos")
    assert run_query(read_credit) == [["Piet Vos", "CREATED"]]
    assert run_query(READ_ARTISTS) == [["Piet Vos", None, "mine", 1, ["0.jpg"]]]


def test_ingest_keeps_undated_artist_apart_from_namesake_of_other_period(
    empty_workspace, write_directory, run_query
):
    header = "file,artist,date"
    empty_workspace.ingest(
        write_directory("a", header, "a.jpg,Piet Vos,1630", pictures={"a.jpg": 0})
    )
    run_query(ANNOTATE, name="Piet Vos", note="guild")
    later_row = "b.jpg,Piet Vos (1880-1950),1920"
    empty_workspace.ingest(write_directory("b", header, later_row, pictures={"b.jpg": 1}))
    namesake = ["Piet Vos", 1880, None, 0, ["b.jpg"]]
    assert run_query(READ_ARTISTS) == [["Piet Vos", None, "guild", 1, ["a.jpg"]], namesake]
    earlier_row = "c.jpg,Piet Vos (1600-1660),1640"
    empty_workspace.ingest(write_directory("c", header, earlier_row, pictures={"c.jpg": 2}))
    assert run_query(READ_ARTISTS)[0][2:4] == ["guild", 1]
    assert namesake in run_query(READ_ARTISTS)
