"""Every version must open, whole, what format 1 stored."""

import struct
from pathlib import Path

import numpy as np

import vasari


def test_format_1_workspace_opens_and_can_be_analyzed(empty_workspace):
    rng = np.random.default_rng(0)
    fingerprints = [struct.pack("<3f", 1.25, 0, 255) + rng.bytes(4608) for _ in range(24)]
    with empty_workspace._session.graph.open_session(write=True) as session:
        session.run("MATCH (node) DETACH DELETE node").consume()
        cypher = Path(__file__).with_name("format_1.cypher").read_text(encoding="utf-8")
        session.run(cypher, fingerprints=fingerprints).consume()

    with vasari.open(empty_workspace.folder) as workspace:
        status = workspace.status().set_index("item")["value"]
        assert status[["works", "artists", "skipped"]].tolist() == [24, 4, "empty.jpg"]
        workspace.analyze(neighbours=3)
        assert len(workspace.rank()) == 24
        work = workspace.show("study 17").iloc[0]
        assert work[["artist", "room", "remark"]].tolist() == ["Painter 2", "Attic", "mine"]
        assert len(workspace.remove(work["id"])) == len(workspace.remove(undo=True)) == 1
        assert workspace.show("study 17").iloc[0]["remark"] == "mine"
