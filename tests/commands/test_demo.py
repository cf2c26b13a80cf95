import pytest

from vasari.errors import VasariError


def test_demo_rejects_workspace_with_other_works(ingested_workspace):
    with pytest.raises(VasariError, match="holds other works"):
        ingested_workspace.demo()
