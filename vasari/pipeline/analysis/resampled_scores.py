"""The scores of every draw of `study stability`, from which any ranking gets its intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vasari.records.arrays import FloatArray
from vasari.session.stored_analysis import StoredAnalysis


def save_resampled_scores(analysis: StoredAnalysis, column: str, scores: FloatArray) -> None:
    """Cache the `scores` of shape (draws, scored works) for `column`, such as "creativity_raw"."""
    analysis.cache.save(f"draws-{column}", {"scores": scores.astype(np.float32, copy=False)})


def load_resampled_scores(
    analysis: StoredAnalysis, column: str, work_ids: Sequence[str]
) -> FloatArray | None:
    """Load the scores of shape (draws, `work_ids`) for `column`, or None if they are not cached."""
    arrays = analysis.cache.load(f"draws-{column}")
    if arrays is None:
        return None
    return arrays["scores"][:, pd.Index(analysis.ids).get_indexer(pd.Index(work_ids))]
