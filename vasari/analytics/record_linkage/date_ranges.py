"""Comparison, union and formatting of year ranges."""

from vasari.records.catalogue import DateRange


def has_overlap(first: DateRange, second: DateRange, tolerance_years: int = 0) -> bool:
    """Check whether `first` and `second` overlap or lie at most `tolerance_years` apart."""
    return (
        first.year_from <= second.year_to + tolerance_years
        and second.year_from <= first.year_to + tolerance_years
    )


def merge_date_ranges(first: DateRange | None, second: DateRange | None) -> DateRange | None:
    """Return the smallest range that contains `first` and `second`, ignoring a missing one."""
    if first and second:
        return DateRange(min(first.year_from, second.year_from), max(first.year_to, second.year_to))
    return first or second


def format_year_range(dates: DateRange) -> str:
    """Format `dates` as "1640–1650", or as "1640" if it covers one year."""
    return "–".join(map(str, dict.fromkeys((dates.year_from, dates.year_to))))
