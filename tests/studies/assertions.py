"""Checks that every study's result must pass."""

import re

from vasari.api.studies import Studies
from vasari.figures.style import render_figure

# Columns that a docstring describes by a pattern, or that the class's docstring lists.
_WORK_COLUMNS = {"id", "file", "artist", "title", "year", "style"}
_PATTERN_COLUMNS = re.compile(r"until_\d+|PC\d|\w+_(before|after)")


def check_study(study):
    """Assert that the figure renders and the columns are documented, and return `study`."""
    assert render_figure(study.figure, "png", dpi=40).startswith(b"\x89PNG")
    documented = set(re.findall(r"`(\w+)`", getattr(Studies, study.name).__doc__)) | _WORK_COLUMNS
    tables = {"table": study.table, "highlights": study.highlights, **study.details}
    tables.pop("confusion", None)  # its columns are the classes
    for name, table in tables.items():
        columns = {column for column in table if not _PATTERN_COLUMNS.fullmatch(column)}
        assert columns <= documented, f"{name} has undocumented columns {columns - documented}"
    return study
