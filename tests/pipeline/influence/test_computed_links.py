from dataclasses import replace

import pandas as pd
import pytest

from vasari.pipeline.influence.computed_links import refresh_influence_links, write_influence_links
from vasari.session.stored_analysis import StoredAnalysis

LINKS_QUERY = """
MATCH (a)-[link:MAY_HAVE_INFLUENCED]->(b)
RETURN a.id AS a, b.id AS b, link.score AS score, link.layers AS layers ORDER BY a, b
"""


def test_work_links_are_chronological_and_join_different_artists(demo_workspace):
    counts = demo_workspace.query(
        """
        MATCH (a:Artwork)-[link:MAY_HAVE_INFLUENCED]->(b)
        RETURN count(*) AS links, count(CASE WHEN a.year_to < b.year_from AND a.artist <> b.artist
               AND 0 < link.score <= 1 AND size(link.layers) >= 5 THEN 1 END) AS valid
        """
    ).iloc[0]
    assert 50 < counts["valid"] == counts["links"]


def test_links_depend_on_life_dates_and_scores_but_not_on_documents(ingested_workspace):
    workspace, session = ingested_workspace, ingested_workspace._session
    workspace.analyze()
    expected_links, strongest = workspace.query(LINKS_QUERY), workspace.influences().iloc[0]
    artist_ids = {"a": strongest["influencer_id"], "b": strongest["influenced_id"]}
    match_pair = "MATCH (a:Artist {id: $a}), (b:Artist {id: $b}) "
    create_link = "CREATE (a)-[:TAUGHT {source: 'a diary'}]->(b)"
    workspace.query(match_pair + create_link, artist_ids, write=True)
    refresh_influence_links(session)
    pd.testing.assert_frame_equal(workspace.query(LINKS_QUERY), expected_links)
    assert workspace.influences()["documented"].fillna("").tolist()[:2] == ["taught", ""]
    explanation = workspace.explain(*artist_ids.values())
    assert f"taught {strongest['influenced']} (a diary)" in str(explanation)

    workspace.query(match_pair + "SET b.birth = 1700, b.death = 1750", artist_ids, write=True)
    refresh_influence_links(session)
    assert strongest["influenced"] not in set(workspace.influences()["influenced"])

    analysis = StoredAnalysis(session)
    write_influence_links(session.graph, replace(analysis.multiplex, networks={}), analysis.cache)
    assert workspace.query(LINKS_QUERY).empty


def test_links_follow_linked_places_and_catalogue_nationalities(
    ingested_workspace, image_directory, tmp_path
):
    workspace = ingested_workspace
    workspace.analyze()
    original = workspace.influences().iloc[0]
    source, target = original["influencer"], original["influenced"]

    def read_link():
        return workspace.influences().set_index(["influencer", "influenced"]).loc[source, target]

    places_path = tmp_path / "places.csv"
    places_path.write_text(
        f"artist,place\n{source},Rome\n{source},Paris\n{target},Oslo; Paris\n{target},Rome\n"
    )
    workspace.link(places_path)
    link = read_link()
    assert (link["shared_places"], link["shared_nationalities"]) == (["Paris", "Rome"], [])
    assert link["lift"] > original["lift"]
    assert link["resemblance"] == pytest.approx(original["resemblance"], rel=1e-4)
    assert "Both worked in Paris and Rome." in str(workspace.explain(source, target))

    workspace.unlink("places.csv")
    assert read_link()["shared_places"] == []
    assert read_link()["lift"] == pytest.approx(original["lift"], rel=1e-4)

    [catalogue_path] = image_directory.glob("*.csv")
    catalogue = pd.read_csv(catalogue_path, dtype=str)
    nationalities = {source: "French, born Spain", target: "(French)"}
    catalogue["Artist Nationality"] = catalogue["artist"].map(nationalities)
    catalogue.to_csv(catalogue_path, index=False)
    workspace.ingest(image_directory)
    assert read_link()["shared_nationalities"] == ["French"]
    assert read_link()["lift"] > original["lift"]


def test_links_of_version_0_1_0_answer_influences_and_path(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze()
    expected = workspace.influences()
    workspace.query(
        "MATCH ()-[link:MAY_HAVE_INFLUENCED]->() REMOVE link.lift, link.works, link.direction, "
        "link.shared_nationalities, link.shared_places",
        write=True,
    )
    links = workspace.influences()
    assert links["lift"].tolist() == pytest.approx(expected["lift"].tolist())
    assert links["works"].isna().all()
    artist_ids = links.loc[0, ["influencer_id", "influenced_id"]]
    assert workspace.path(*artist_ids, k=1)["path_works"].isna().all()
    assert "An earlier version" in str(workspace.explain(*artist_ids))
