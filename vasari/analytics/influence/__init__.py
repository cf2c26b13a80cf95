"""Computed influence: links between artists and between works, their evidence, and paths."""
