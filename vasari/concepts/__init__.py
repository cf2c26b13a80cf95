"""Definitions shared by extraction and analysis: colour spaces, the palette and the relations."""
