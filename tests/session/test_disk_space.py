import shutil
from types import SimpleNamespace

import pytest

from tests.assertions import assert_snapshots_equal, take_graph_snapshot
from vasari.errors import VasariError


def test_disk_space_is_checked_before_any_write(ingested_workspace, image_directory, monkeypatch):
    ingested_workspace.remove(min(image_directory.glob("*.jpg")).name, purge=True)
    expected = take_graph_snapshot(ingested_workspace)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000))
    with pytest.raises(VasariError, match="0 MB free"):
        ingested_workspace.analyze()
    with pytest.raises(VasariError, match="0 MB free"):
        ingested_workspace.ingest(image_directory)
    assert_snapshots_equal(take_graph_snapshot(ingested_workspace), expected)
