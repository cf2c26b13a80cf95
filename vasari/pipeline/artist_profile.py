"""One artist's facts, ranks, links and works, as the table of `show`."""

import pandas as pd

from vasari.graph.analysis import read_state
from vasari.graph.connection import Graph, Row
from vasari.graph.explorer import read_artist_work_ids, read_linked_records, read_works
from vasari.graph.influence import read_artist_links, read_documented_links
from vasari.graph.rankings import RankingQuery
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.influence.artist_facts import collect_artist_facts
from vasari.pipeline.ranking import Ranker
from vasari.records.works import WORK_COLUMNS
from vasari.registry.scores import HEADLINE_SCORES, list_stored_scores
from vasari.session.lookup import get_artist_names
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis


def build_artist_profile(session: Session, artist: Row) -> pd.DataFrame:
    """List the works of `artist`, a row of `find_artist`. See `vasari.Workspace.show`.

    Scores and computed links are omitted unless the analysis is current.
    """
    graph, artist_id = session.graph, artist["id"]
    state = read_state(graph)
    is_scored = state.is_current and not state.unscored_reason
    score_names = list_stored_scores(state.score_version) if is_scored else []
    works = read_works(graph, read_artist_work_ids(graph, artist_id), score_names)
    facts = collect_artist_facts(graph).reindex([artist_id]).iloc[0].dropna()
    properties = {
        **{key: artist[key] for key in ("id", "name", "birth", "death")},
        **{key: list(facts.get(key, ())) for key in ("nationalities", "places")},
        "works": len(works),
        "styles": works["style"].value_counts().index.tolist(),
    }
    if is_scored:
        analysis = StoredAnalysis(session)
        for score in score_names:
            if score in HEADLINE_SCORES:
                properties |= _read_rank(analysis, artist_id, score)
        links = read_artist_links(graph, artist_id)
        links = links.sort_values("score", ascending=False, kind="stable")
        properties |= _name_neighbours(graph, links, artist_id, "computed")
    properties |= _name_neighbours(graph, read_documented_links(graph), artist_id, "documented")
    confirmed_pairs = LinkDecisions(graph).list_pairs(is_confirmed=True, kind="artist")
    confirmed_links = pd.DataFrame(confirmed_pairs, columns=["source", "target"])
    properties |= _name_neighbours(graph, confirmed_links, artist_id, "confirmed")
    properties["records"] = read_linked_records(graph, artist_id)["uri"].dropna().tolist()

    works = works[[*WORK_COLUMNS, "style", "flags", "duplicate_of", *score_names]]
    rows = works.reindex(range(max(len(works), 1)))  # An artist may have only workshop credits.
    return rows.assign(
        **{f"artist_{name}": [value] * len(rows) for name, value in properties.items()}
    )


def _read_rank(analysis: StoredAnalysis, artist_id: str, score: str) -> Row:
    """Return the artist's `score`, rank and best years, or nothing if they have no such score."""
    ranker = Ranker(analysis, RankingQuery(score=score, sort_by_raw=False))
    ranking = ranker.rank_artists(None, None)
    ranked_ids = ranking["id"].tolist()
    if artist_id not in ranked_ids:
        return {}
    index = ranked_ids.index(artist_id)
    row = ranking.iloc[index]
    return {
        score: row["score"],
        f"{score}_rank": index + 1,
        f"{score}_ranked": len(ranking),
        f"{score}_best_from": row["best_from"],
        f"{score}_best_to": row["best_to"],
    }


def _name_neighbours(graph: Graph, links: pd.DataFrame, artist_id: str, prefix: str) -> Row:
    """Name the artist's sources and heirs in `links`, under keys that start with `prefix`."""
    neighbours = {
        f"{prefix}_sources": links["source"][links["target"] == artist_id],
        f"{prefix}_heirs": links["target"][links["source"] == artist_id],
    }
    names = get_artist_names(graph, *neighbours.values())
    return {key: [names[other_id] for other_id in ids] for key, ids in neighbours.items()}
