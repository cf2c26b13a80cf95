"""The relationship types of credits, and the prefixes of edges that are kept but not in effect."""

from vasari.records.catalogue import Credit

FORMER_PREFIX = "FORMER_"
"""Marks an edge that no longer holds, and has a property that the user set."""
OVERRULED_PREFIX = "OVERRULED_"
"""Marks a catalogue's credit that a decided attribution replaces."""
REJECTED_PREFIX = "REJECTED_"
"""Marks a computed link that the user has rejected."""


def get_credit_type(credit: Credit) -> str:
    """Return the type of the edge from the artist of `credit` to the work."""
    return "CREATED" if credit.autograph else "ASSOCIATED_WITH"
