"""The cache directory that all of a user's workspaces share."""

import os
from pathlib import Path

import platformdirs


def get_cache_directory() -> Path:
    """Return VASARI_CACHE, or else the user's cache directory on this platform."""
    configured_path = os.environ.get("VASARI_CACHE")
    return (
        Path(configured_path).expanduser().resolve()
        if configured_path
        else platformdirs.user_cache_path("vasari")
    )
