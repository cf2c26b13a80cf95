import sys

import pytest
from py2neo.ogm import Property, RelatedTo, Repository

from tests.graph.exports.edge_case_collection import create_edge_case_collection
from vasari.errors import MissingExtra, VasariError
from vasari.graph.py2neo import Artist, Artwork, Layer, Region
from vasari.registry.scores import SCORES


class AnnotatedArtwork(Artwork):
    room = Property()
    pendants = RelatedTo(Artwork, "PENDANT_OF")


def test_models_traverse_analyzed_graph(demo_workspace):
    graph = demo_workspace.py2neo()
    top_work = demo_workspace.rank("works", top=1).iloc[0]
    work = Repository.wrap(graph).get(Artwork, top_work["id"])
    assert (work.title, work.creativity) == (top_work["title"], top_work["creativity"])
    assert all(getattr(work, score) == work.__node__[score] for score in SCORES)
    [artist] = work.artists
    assert artist.name == top_work["artist"]
    assert work in artist.works
    regions = list(work.regions)
    assert [region.area for region in regions] == list(demo_workspace.show(work.id)["region_area"])
    assert list(regions[0].works) == [work]
    assert regions[0].smaller.get(regions[1], "area_contrast") >= 0
    assert work.layers.get(Layer.match(graph, "combined").first(), "creativity") is not None
    link = demo_workspace.influences().iloc[0]
    influencer = Artist.match(graph, link["influencer_id"]).first()
    influenced = Artist.match(graph, link["influenced_id"]).first()
    assert influencer.may_have_influenced.get(influenced, "score") == link["score"]


@pytest.mark.parametrize("model", [Artwork, Region, Layer])
def test_models_declare_only_stored_properties(demo_workspace, model):
    cypher = f"MATCH (n:{model.__name__}) UNWIND keys(n) AS key RETURN collect(DISTINCT key)"
    stored_keys = set(demo_workspace.py2neo().evaluate(cypher))
    declared_keys = {name for name, value in vars(model).items() if isinstance(value, Property)}
    assert declared_keys - stored_keys <= {"day", "exclude", "duplicate_of"}


def test_models_ignore_foreign_nodes_and_save_only_custom_properties(empty_workspace, tmp_path):
    workspace = create_edge_case_collection(empty_workspace, tmp_path)
    repository = Repository.wrap(workspace.py2neo())
    assert (len(repository.match(Artwork)), len(repository.match(Artist))) == (6, 2)
    assert repository.get(Artwork, "FOREIGN") is None
    assert not repository.match(Region).where(rank=0).exists()
    artist = repository.match(Artist).where(name="Aleida Brink").first()
    assert [work.file for work in artist.works] == ["0.png", "1.png"]
    assert [student.name for student in artist.students] == ["Joris Veen"]
    assert list(artist.influenced_by) == []

    work = repository.match(AnnotatedArtwork).where(file="0.png").first()
    assert list(work.artists) == [artist]
    workspace.query("MATCH (w:Artwork {file: '0.png'}) SET w.title = 'Newer'", write=True)
    edge_count = len(workspace.query("MATCH ()-[edge]->() RETURN 1"))
    work.room = 12
    work.pendants.add(list(artist.works)[1])
    repository.save(work, artist)
    rows = workspace.query(
        "MATCH (w)-[:PENDANT_OF]->(p) RETURN w.room, w.title, w.day.year, p.file"
    )
    assert rows.to_numpy().tolist() == [[12, "Newer", 1640, "1.png"]]
    assert len(workspace.query("MATCH ()-[edge]->() RETURN 1")) == edge_count + 1

    for attempt_write in (
        lambda: setattr(work, "year", 1),
        lambda: setattr(work, "creativity", 1.0),
        lambda: work.artists.clear(),
        lambda: repository.delete(work),
        lambda: repository.save(AnnotatedArtwork(room=1)),
    ):
        with pytest.raises(VasariError, match="read-only"):
            attempt_write()


def test_py2neo_reports_missing_extra(demo_workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "py2neo", None)
    monkeypatch.delitem(sys.modules, "vasari.graph.py2neo")
    with pytest.raises(MissingExtra, match=r"\[py2neo\]"):
        demo_workspace.py2neo()
