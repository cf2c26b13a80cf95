import pandas as pd

from vasari.graph.influence import _COMPUTED_KEYS, replace_computed_links

LINK_QUERY = "MATCH (:Artist)-[link]->(b) RETURN b.id, type(link), link.score, link.note"


def test_replace_computed_links_keeps_annotated_link_as_former(empty_workspace):
    def replace_links(targets, score):
        links = pd.DataFrame({"target": targets}).assign(source="a", score=score)
        links["layers"] = [["area"]] * len(links)
        replace_computed_links(empty_workspace._session.graph, "Artist", links)
        return sorted(empty_workspace.query(LINK_QUERY).fillna("").to_numpy().tolist())

    empty_workspace.query(
        "UNWIND ['a', 'b', 'c'] AS id CREATE (:Vasari:Artist {id: id})", write=True
    )
    replace_links(["b", "c"], 0.5)
    empty_workspace.query("MATCH ()-[link]->({id: 'b'}) SET link.note = 'mine'", write=True)
    for _ in range(2):
        assert replace_links([], 0.0) == [["b", "FORMER_MAY_HAVE_INFLUENCED", 0.5, "mine"]]
    assert replace_links(["b", "c"], 0.25) == [
        ["b", "MAY_HAVE_INFLUENCED", 0.25, "mine"],
        ["c", "MAY_HAVE_INFLUENCED", 0.25, ""],
    ]


def test_computed_keys_are_those_of_stored_links(demo_workspace):
    cypher = "MATCH ()-[link:MAY_HAVE_INFLUENCED]->() UNWIND keys(link) AS key RETURN DISTINCT key"
    assert set(demo_workspace.query(cypher)["key"]) == _COMPUTED_KEYS
