"""Streaming writers that export the graph to other file formats."""
