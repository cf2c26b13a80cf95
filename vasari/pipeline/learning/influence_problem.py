"""Building the task of predicting influence between artists from the documented links."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.errors import TooLittleData
from vasari.graph.influence import read_documented_links
from vasari.records.arrays import IntArray
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from vasari.analytics.learning.artist_features import ArtistFeatures

MIN_INFLUENCED_ARTISTS = 5

logger = logging.getLogger(__name__)


def build_influence_problem(analysis: StoredAnalysis) -> tuple[ArtistFeatures, pd.Index, IntArray]:
    """Collect the artists with dated works, and the documented influences that their dates allow.

    Returns
    -------
    features : ArtistFeatures
        One row per artist.
    artist_ids : Index
        The id of each row of `features`.
    edges : ndarray of shape (2, edges)
        The row indices of each influence's source and target.

    Raises
    ------
    TooLittleData
        If fewer than `MIN_INFLUENCED_ARTISTS` artists are the target of an edge.
    """
    from vasari.analytics.learning.artist_features import ArtistFeatures
    from vasari.analytics.learning.work_features import compute_visual_features

    links, timeline = read_documented_links(analysis.graph), analysis.timeline
    artist_ids = pd.Index(analysis.works["artists"][: len(timeline)].explode().dropna().unique())
    edges = np.array([artist_ids.get_indexer(links[column]) for column in ("source", "target")])
    edges = edges[:, (edges >= 0).all(axis=0)]
    if edges.size:  # otherwise `TooLittleData` is raised below
        visual_features = compute_visual_features(analysis.multiplex)
        features = ArtistFeatures.from_timeline(timeline, visual_features)
        edges = edges[:, features.can_influence(*edges)]
    if skipped_count := len(links) - edges.shape[1]:
        logger.info(
            "Skipped %d documented influences: no work here by the source is dated before one by "
            "the follower.",
            skipped_count,
        )
    if (influenced_count := len(np.unique(edges[1]))) < MIN_INFLUENCED_ARTISTS:
        raise TooLittleData(
            f"Learning needs documented influences on at least {MIN_INFLUENCED_ARTISTS} artists, "
            f"and there are {influenced_count}. Add a table of them with `link('influences.csv')`."
        )
    return features, artist_ids, edges
