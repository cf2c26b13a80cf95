"""The demo's ground truth is consistent, and the full pipeline recovers it from the images."""

import pytest

from vasari.demo.ground_truth import LINEAGE, PAINTERS

PAINTERS_BY_NAME = {painter.name: painter for painter in PAINTERS}
INNOVATOR_NAMES = [painter.name for painter in PAINTERS if painter.role == "innovator"]
COPYIST_NAMES = [painter.name for painter in PAINTERS if painter.role == "copyist"]
FOLLOWERS = [painter for painter in PAINTERS if painter.role == "follower"]


def get_artist_ranks(workspace, score):
    return workspace.rank("artists", by=score).set_index("artist")["rank"]


def test_painters_follow_only_finished_careers():
    for painter in PAINTERS:
        assert bool(painter.follows) == (painter.role in ("follower", "copyist"))
        masters = [PAINTERS_BY_NAME[name] for name in painter.follows]
        assert all(master.last_year < painter.first_year for master in masters)
    predecessors = [PAINTERS_BY_NAME[name].follows for name in LINEAGE[1:]]
    assert predecessors == [(name,) for name in LINEAGE[:-1]]


@pytest.mark.parametrize("score", ["creativity", "originality", "influence", "precocity"])
def test_rank_puts_innovators_above_their_followers_and_copyists(demo_workspace, score):
    ranks = get_artist_ranks(demo_workspace, score)
    pairs = [
        (master, painter.name)
        for painter in PAINTERS
        for master in painter.follows
        if master in INNOVATOR_NAMES
    ]
    assert {master for master, _ in pairs} == set(INNOVATOR_NAMES)
    assert [(master, other) for master, other in pairs if ranks[master] > ranks[other]] == []


@pytest.mark.parametrize("score", ["creativity", "precocity"])
def test_rank_puts_innovators_first_and_copyists_in_lower_half(demo_workspace, score):
    ranks = get_artist_ranks(demo_workspace, score)
    assert ranks[INNOVATOR_NAMES].max() <= len(INNOVATOR_NAMES) + 1
    assert ranks[COPYIST_NAMES].min() > len(PAINTERS) / 2


def test_path_recovers_lineage(demo_workspace):
    steps = demo_workspace.path(LINEAGE[0], LINEAGE[-1], k=1)
    assert (steps["influencer"].iloc[0], *steps["influenced"]) == LINEAGE


def test_path_is_empty_for_reversed_lineage(demo_workspace):
    assert demo_workspace.path(LINEAGE[-1], LINEAGE[0]).empty


def test_influences_rank_master_first_for_each_follower(demo_workspace):
    strongest = demo_workspace.influences().drop_duplicates("influenced").set_index("influenced")
    actual = {painter.name: strongest["influencer"][painter.name] for painter in FOLLOWERS}
    assert actual == {painter.name: painter.follows[0] for painter in FOLLOWERS}


def test_duplicates_exclude_copies(demo_workspace):
    assert demo_workspace.duplicates().empty
