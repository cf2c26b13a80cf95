import pandas as pd
import pytest

from vasari.analytics.influence.region_matching import match_regions

RED, BLUE, WHITE = [45, 65, 45], [30, 20, -60], [95, 0, 0]


def make_regions(*rows):
    table = pd.DataFrame(rows, columns=["lab", "area", "centre_x", "centre_y"])
    return table.assign(rank=table.index + 1, major_axis=1.0, minor_axis=0.5, solidity=1.0)


def test_match_regions_uses_features_not_rank():
    source = make_regions((RED, 0.51, 0.5, 0.25), (BLUE, 0.49, 0.5, 0.75))
    target = make_regions((BLUE, 0.51, 0.5, 0.75), (RED, 0.40, 0.7, 0.25), (WHITE, 0.09, 0.1, 0.1))
    matches = match_regions(source, target)
    assert matches[["source_region", "target_region"]].to_numpy().tolist() == [[2, 1], [1, 2]]
    assert matches["alike_in"].tolist() == [
        ["colour", "place", "size", "shape"],
        ["colour", "size", "shape"],
    ]


def test_match_regions_matches_identical_but_not_dissimilar_or_tiny_regions():
    regions = make_regions((RED, 0.6, 0.5, 0.25), (BLUE, 0.4, 0.5, 0.75))
    assert match_regions(regions, regions)["likeness"].tolist() == pytest.approx([1, 1])
    assert match_regions(regions, make_regions((WHITE, 1.0, 0.5, 0.5))).empty
    assert match_regions(regions, make_regions((RED, 0.001, 0.5, 0.25))).empty
