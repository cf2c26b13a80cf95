"""Detection of years that a query has made inconsistent."""

from vasari.graph.connection import Graph

_YEAR_KEYS = ("year", "year_from", "year_to")


def describe_invalid_dates(graph: Graph) -> str | None:
    """Return one line that names the first work with an invalid year, or None if there is none."""
    from vasari.graph.works import read_invalid_dates  # Slow to import, and rarely needed.

    works = read_invalid_dates(graph)
    if not works:
        return None
    work = works[0]
    mistyped_keys = [key for key in _YEAR_KEYS if type(work[key]) not in (int, type(None))]
    if mistyped_keys:
        key = mistyped_keys[0]
        problem = f"has the {key} {work[key]!r}, which must be an integer. Text belongs in date"
    else:
        problem = (
            f"has the year {work['year']}, outside its range {work['year_from']} to "
            f"{work['year_to']}. Set year, year_from and year_to together"
        )
    total = f" Works with an invalid year: {len(works):,}." if len(works) > 1 else ""
    return f"{work['file']} ({work['id']}) {problem}.{total}"
