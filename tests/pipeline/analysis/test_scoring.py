import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from vasari.registry.scores import SCORES, Score


def score_age(context, scores):
    """Return the years from each work to the latest one, and NaN for works made before 1900."""
    times = context.timeline.time
    age = np.where(times >= 1900, times.max() - times, np.nan)
    return pd.DataFrame({"age": age, "age_raw": -age})


def score_degree(context, scores):
    """Return the number of later works that link to each work in the context's layer."""
    network = context.get_network(context.layer)
    degree = np.bincount(network.earlier, minlength=network.size).astype(float)
    return pd.DataFrame({"degree": degree, "degree_raw": degree})


@pytest.fixture
def extra_scores(monkeypatch):
    """Register `age`, which is missing for some works, and `degree`, which exists per layer."""
    functions = SimpleNamespace(age=score_age, degree=score_degree)
    monkeypatch.setitem(sys.modules, "extra_scores", functions)
    for name, per_layer in (("age", False), ("degree", True)):
        score = Score(
            name=name, meaning="", method="", function=f"extra_scores:{name}", per_layer=per_layer
        )
        monkeypatch.setitem(SCORES, name, score)


@pytest.mark.usefixtures("extra_scores")
def test_registered_score_appears_in_analyze_rank_show_and_why(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze(neighbours=3)
    works, by_age = workspace.rank(), workspace.rank(by="age")
    assert 0 < len(by_age) < len(works)
    assert set(by_age["id"]) == set(works["id"][works["year"] >= 1900])
    assert by_age["age"].tolist() == pytest.approx(works["year"].max() - by_age["year"], abs=1)
    assert workspace.rank(by="age_raw")["year"][0] == works["year"].max()
    assert workspace.rank("artists", by="age")["works"].sum() == len(by_age)
    assert workspace.show(by_age["id"][0])["age"][0] == by_age["age"][0]
    pd.testing.assert_frame_equal(workspace.rank(by="age", until=3000), by_age)
    assert workspace.rank(by="age", until=1950)["age"][0] < by_age["age"][0]

    by_degree = workspace.rank(by="degree", layer="colour")
    edge_count = workspace.query("MATCH ()-[edge:SIMILAR_COLOUR]->() RETURN count(edge)").iloc[0, 0]
    assert by_degree["degree"].sum() == edge_count
    breakdown = workspace.why(by_degree["id"][0], by="degree").set_index("layer")
    assert breakdown["degree"]["colour"] == by_degree["degree"][0]
