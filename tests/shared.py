"""Reference data that may be present beside the checkout. It cannot be redistributed."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("VASARI_SHARED", Path(__file__).resolve().parents[2] / "shared"))

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="no reference data: set VASARI_SHARED to its directory"
)
