import io

import pandas as pd
import pytest

from vasari.demo.ground_truth import LINEAGE, PAINTERS

TILES = LINEAGE[2]


def test_influences_ranks_true_source_first_for_each_follower(demo_workspace):
    links = demo_workspace.influences().drop_duplicates("influenced")
    top_sources = links.set_index("influenced")["influencer"]
    for painter in PAINTERS:
        if painter.role == "follower":
            assert top_sources[painter.name] in painter.follows


def test_influences_stored_links_are_subset_of_all_pairs(demo_workspace):
    links, pairs = demo_workspace.influences(), demo_workspace.influences(all_pairs=True)
    merged = links.merge(pairs, on=["influencer_id", "influenced_id"])
    assert len(merged) == len(links) < len(pairs) / 4
    assert merged["score_x"].tolist() == pytest.approx(merged["score_y"].tolist(), rel=1e-4)
    assert pairs["score"].is_monotonic_decreasing


@pytest.mark.parametrize("all_pairs", [False, True])
def test_influences_filters_by_artist(demo_workspace, all_pairs):
    rows = demo_workspace.influences(all_pairs=all_pairs)
    expected = rows[rows[["influencer", "influenced"]].eq(TILES).any(axis=1)]
    filtered = demo_workspace.influences("tiles", all_pairs=all_pairs)
    assert filtered["score"].tolist() == expected["score"].tolist()


def test_influences_cli_prints_rows(demo_workspace, run_cli):
    _, stdout, _ = run_cli("influences", "--all", "-w", demo_workspace.folder, "--format", "csv")
    table = pd.read_csv(io.StringIO(stdout))
    assert list(table)[:3] == ["influencer", "influenced", "score"]
    assert len(table) == len(demo_workspace.influences(all_pairs=True))
