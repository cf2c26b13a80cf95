"""Pruning of scored artist pairs to a graph sparse enough for its paths to be meaningful."""

import pandas as pd

from vasari.registry.layers import VISION_LAYER

MIN_RESEMBLANCE = 1.0
MIN_LIFT = 1.5
MIN_SUPPORTING_LAYERS = 3
"""Without the vision layer, a link needs more layers than the two that chance supplies."""

MAX_SOURCES = {"clear": 5, "unclear": 3}
"""Maximum number of links to one artist, by `direction`."""

MIN_RELATIVE_SCORE = 0.1
"""Minimum score of a link, as a fraction of the score of its target's strongest link."""


def select_strongest_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Select the `MAX_SOURCES` highest-scoring rows of `pairs` per `target` and `direction`.

    A row needs `MIN_RESEMBLANCE`, `MIN_LIFT`, and `MIN_RELATIVE_SCORE` times the `score` of the
    target's best such row. An artist's own circle is nearly always the most similar, so the
    directions have separate limits: otherwise contemporaries would displace every predecessor.
    """
    similar = pairs[_is_above_chance(pairs)]
    max_scores = similar.groupby("target")["score"].transform("max")
    similar = similar[similar["score"] >= MIN_RELATIVE_SCORE * max_scores]
    ranked = similar.sort_values(["target", "score"], ascending=[True, False], kind="stable")
    ranks = ranked.groupby(["target", "direction"]).cumcount()
    return ranked[ranks < ranked["direction"].map(MAX_SOURCES)]


def has_enough_evidence(pairs: pd.DataFrame) -> pd.Series:
    """Test that no kind of evidence in `pairs` denies a link.

    A row needs `MIN_RESEMBLANCE` and `MIN_LIFT`, one of `works`, and among its `layers` either the
    vision layer or `MIN_SUPPORTING_LAYERS` others. Shared facts cannot make up for any of these.
    """
    has_layers = pairs["layers"].map(
        lambda names: VISION_LAYER in names or len(names) >= MIN_SUPPORTING_LAYERS
    )
    return _is_above_chance(pairs) & (pairs["works"] > 0) & has_layers.astype(bool)


def _is_above_chance(pairs: pd.DataFrame) -> pd.Series:
    return (pairs["resemblance"] >= MIN_RESEMBLANCE) & (pairs["lift"] >= MIN_LIFT)


def remove_transitive_links(links: pd.DataFrame) -> pd.DataFrame:
    """Remove each link A → C that is explained by a path A → B → C.

    A pupil's pupil also resembles the master, but less. The path explains the link if its two links
    are in chronological order, both have a higher resemblance than A → C, and B → C has a higher
    score than A → C. Both must have a clear direction: a contemporary is no intermediary.

    Parameters
    ----------
    links : DataFrame
        With the columns `source`, `target`, `score`, `direction`, `resemblance`, `year_from` and
        `year_to`.

    Returns
    -------
    DataFrame
        The remaining rows, indexed by their positions in `links`.
    """
    links = links.reset_index(drop=True)
    clear = links[links["direction"] == "clear"]
    first = clear.add_suffix("_1").rename(columns={"source_1": "source", "target_1": "via"})
    second = clear.add_suffix("_2").rename(columns={"source_2": "via", "target_2": "target"})
    triangles = links.reset_index().merge(second, on="target").merge(first, on=["source", "via"])
    is_transitive = (
        (triangles["resemblance"] < triangles[["resemblance_1", "resemblance_2"]].min(axis=1))
        & (triangles["score"] < triangles["score_2"])
        & (triangles["year_from_1"] <= triangles["year_to_2"])
    )
    return links.drop(triangles["index"][is_transitive])
