"""Styles' scores: a summary of the finished scores of their works, artist by artist."""

from collections.abc import Iterable
from statistics import NormalDist

import numpy as np
import pandas as pd

from vasari.analytics.artist_scores import PRIOR_WORK_COUNT
from vasari.text import normalize_search_text

_PRIOR_ARTIST_COUNT = 1
_INTERVAL_Z = NormalDist().inv_cdf(0.95)


def unify_style_spellings(styles: Iterable[object]) -> pd.Series:
    """Replace spellings that differ only in case, accents or punctuation by the commonest.

    >>> unify_style_spellings(["Pop Art", "pop-art", None, "Pop Art"]).dropna().tolist()
    ['Pop Art', 'Pop Art', 'Pop Art']
    """
    names = pd.Series(list(styles), dtype="str")
    spellings = names.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    spelling_by_key: dict[str, str] = {}
    return names.map(
        {
            name: spelling_by_key.setdefault(normalize_search_text(name) or name, name)
            for name in spellings
        }
    ).astype("str")


def compute_style_scores(works: pd.DataFrame, column: str, baseline: float = 0.0) -> pd.DataFrame:
    """Average `column` over each style's artists, so that one prolific artist cannot decide it.

    An artist with n works in the style has the weight n / (n + `PRIOR_WORK_COUNT`). One average
    artist is added to each style, which draws a style of few artists towards `baseline`.

    Parameters
    ----------
    works : DataFrame
        One row per work, with `style`, `artist` (any key) and `column`.
    column : str
        The score.
    baseline : float
        The score of an average work.

    Returns
    -------
    DataFrame
        Indexed by style: `score`; `low` and `high`, its 90% interval from the scatter of artists
        within all styles, or NaN if no style has two; and `leading_artist`, who adds most to it.
    """
    artists = works.groupby(["style", "artist"])[column].agg(["mean", "size"]).reset_index()
    styles, deviations = artists["style"], artists["mean"] - baseline
    weights = artists["size"] / (artists["size"] + PRIOR_WORK_COUNT)
    contributions = weights * deviations
    sums, total_weights = contributions.groupby(styles).sum(), weights.groupby(styles).sum()
    residuals = deviations - styles.map(sums / total_weights).astype(float)
    degrees_of_freedom = len(artists) - len(sums)
    variance = (weights * residuals**2).sum() / degrees_of_freedom if degrees_of_freedom else np.nan
    scores = baseline + sums / (total_weights + _PRIOR_ARTIST_COUNT)
    margins = _INTERVAL_Z * np.sqrt(variance / (total_weights + _PRIOR_ARTIST_COUNT))
    return pd.DataFrame(
        {
            "score": scores,
            "low": scores - margins,
            "high": scores + margins,
            "leading_artist": contributions.groupby(styles).idxmax().map(artists["artist"]),
        }
    )
