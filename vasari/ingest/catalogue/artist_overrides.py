"""List merged artist spellings as a table, and read the edited table back as overrides."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.catalogue.table_reader import read_table
from vasari.records.catalogue import Artist, Credit

logger = logging.getLogger(__name__)

_REQUIRED_COLUMNS = ["spelling", "artist"]


def list_merges(artist_credits: Iterable[Credit], artists: Mapping[Credit, Artist]) -> pd.DataFrame:
    """List each spelling that was resolved to a different name.

    Parameters
    ----------
    artist_credits
        One element per occurrence of a credit.
    artists
        The result of `resolve_artists`.

    Returns
    -------
    DataFrame
        Columns `spelling`, `artist`, `artist_id` and `credits` (the number of occurrences). A
        spelling shared by namesakes has one row for each of them.
    """
    counts = Counter(
        (credit.name, artists[credit]) for credit in artist_credits if credit in artists
    )
    merged_spellings = {spelling for spelling, artist in counts if spelling != artist.name}
    rows = [
        (spelling, artist.name, artist.id, count)
        for (spelling, artist), count in counts.items()
        if spelling in merged_spellings
    ]
    rows.sort(key=lambda row: (row[2], row[0]))
    return pd.DataFrame(rows, columns=[*_REQUIRED_COLUMNS, "artist_id", "credits"])


def read_overrides(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Read a table with the columns `spelling` and `artist` as overrides for `resolve_artists`.

    An `artist` that is empty or equal to `spelling` prevents the spelling from being merged. A
    spelling assigned to several artists is omitted.
    """
    table = read_table(path, _REQUIRED_COLUMNS, encoding).rename(columns=normalize_header)
    if any(list(table.columns).count(name) != 1 for name in _REQUIRED_COLUMNS):
        raise CatalogueError(
            f"{path} must have the headers 'spelling' and 'artist'. "
            "The table of merged spellings from `check()`, saved as CSV, has this form."
        )
    names_by_spelling = defaultdict(set)
    for cells in table[_REQUIRED_COLUMNS].to_numpy():
        spelling, artist = (" ".join(cell.split()) for cell in cells)
        if spelling:
            names_by_spelling[spelling].add(artist or spelling)
    if ambiguous := [spelling for spelling, names in names_by_spelling.items() if len(names) > 1]:
        logger.info(
            "Spellings assigned to several artists are resolved by life dates: %s.",
            "; ".join(ambiguous),
        )
    return {
        spelling: min(names) for spelling, names in names_by_spelling.items() if len(names) == 1
    }
