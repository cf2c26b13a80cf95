"""The file that identifies a workspace directory."""

WORKSPACE_MARKER_FILENAME = ".vasari-workspace"
"""An empty file in each workspace, so that its thumbnails are never ingested as paintings."""
