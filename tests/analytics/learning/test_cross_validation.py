from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from vasari.analytics.learning.cross_validation import ModelComparison, assign_artist_groups


def test_artist_groups_join_collaborators_and_separate_anonymous_works():
    groups = assign_artist_groups(np.array([[0, -1], [0, 1], [1, -1], [2, -1], [-1, -1], [-1, -1]]))
    assert pd.factorize(groups)[0].tolist() == [0, 0, 0, 1, 2, 3]


def test_model_comparison_bootstraps_groups_not_samples():
    results = {"network": np.repeat([1.0, 0, 1, 0], 100), "linear": np.full(400, 0.4)}
    by_artist, by_work = (
        ModelComparison("accuracy", results, np.arange(400) // group_size)
        for group_size in (100, 1)
    )
    assert by_artist.summarize_scores()["low"][0] < 0.3
    assert by_work.summarize_scores()["low"][0] > 0.44
    assert by_work.compute_gain("linear")[0] == pytest.approx(0.25)
    assert replace(by_work, lower_is_better=True).compute_gain("linear")[0] == pytest.approx(-0.25)
