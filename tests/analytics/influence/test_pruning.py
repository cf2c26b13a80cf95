import pandas as pd
import pytest

from vasari.analytics.influence.pruning import (
    has_enough_evidence,
    remove_transitive_links,
    select_strongest_pairs,
)

COLUMNS = ["source", "target", "score", "resemblance", "year_from", "year_to"]


def test_select_strongest_pairs_drops_low_resemblance_lift_and_score():
    pairs = pd.DataFrame(
        [
            ("prolific", "x", 0.6, 0.4, 2),
            ("expected", "x", 0.3, 2.0, 0.9),
            ("similar", "x", 0.2, 2.0, 3),
            ("late", "x", 0.001, 3.0, 9),
        ],
        columns=[*COLUMNS[:4], "lift"],
    )
    assert select_strongest_pairs(pairs.assign(direction="clear"))["source"].tolist() == ["similar"]


def test_select_strongest_pairs_keeps_predecessor_behind_many_contemporaries():
    pairs = pd.DataFrame({"source": range(9), "score": [0.1 - index / 200 for index in range(9)]})
    pairs = pairs.assign(target=9, resemblance=2, lift=3, direction=["unclear"] * 8 + ["clear"])
    assert select_strongest_pairs(pairs)["source"].tolist() == [0, 1, 2, 8]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, True),
        ({"layers": ["area", "colour", "shape"]}, True),
        ({"layers": ["area", "colour"]}, False),
        ({"works": 0}, False),
        ({"lift": 1.0}, False),
        ({"resemblance": 0.5}, False),
    ],
)
def test_has_enough_evidence_requires_every_kind(overrides, expected):
    pair = {"resemblance": 2, "lift": 3, "works": 1, "layers": ["vision"]} | overrides
    assert has_enough_evidence(pd.DataFrame([pair])).tolist() == [expected]


@pytest.mark.parametrize(
    ("second_link_overrides", "expected_rows"),
    [
        ({}, [0, 1]),
        ({"resemblance": 1.5}, [0, 1, 2]),
        ({"direction": "unclear"}, [0, 1, 2]),
        ({"score": 0.05}, [0, 1, 2]),
        ({"year_from": 1890, "year_to": 1899}, [0, 1, 2]),
    ],
)
def test_remove_transitive_links_requires_closer_stronger_chronological_path(
    second_link_overrides, expected_rows
):
    links = pd.DataFrame(
        [
            ("a", "b", 0.3, 4.0, 1900, 1910),
            ("b", "c", 0.3, 4.0, 1920, 1930),
            ("a", "c", 0.1, 2.0, 1920, 1930),
        ],
        columns=COLUMNS,
    ).assign(direction="clear")
    for column, value in second_link_overrides.items():
        links.loc[1, column] = value
    assert remove_transitive_links(links).index.tolist() == expected_rows
