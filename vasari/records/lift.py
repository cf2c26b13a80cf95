"""The wording of a lift: how many times likelier a link is than by dates alone."""


def format_lift(lift: float) -> str:
    """Format `lift` with one decimal below 10, and as a whole number otherwise.

    >>> [format_lift(lift) for lift in (2.46, 6.01, 12.3)]
    ['2.5', '6', '12']
    """
    return f"{lift:.1f}".removesuffix(".0") if lift < 10 else f"{lift:,.0f}"


def describe_lift(lift: float) -> str:
    """Compare a link with chance in words.

    >>> describe_lift(6), describe_lift(0.4)
    ('6 times likelier than dates alone', 'no likelier than dates alone')
    """
    factor = "no" if lift < 1.05 else f"{format_lift(lift)} times"
    return f"{factor} likelier than dates alone"
