"""Resolution that keeps a name without life dates apart from a namesake of another period."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from vasari.ingest.names.identity import resolve_artists
from vasari.records.catalogue import Artist, Credit

_MAX_POSTHUMOUS_YEARS = 50  # Casts and prints are often dated after their maker's death.


def resolve_dated_credits(
    credit_years: Iterable[tuple[Credit, int | None]], overrides: Mapping[str, str] = {}
) -> dict[Credit, Artist]:
    """Resolve credits as `resolve_artists` does, but to no one who can have made none of the works.

    Parameters
    ----------
    credit_years
        Each credit of each work, with the year of that work if it has one.
    overrides
        As for `resolve_artists`. The spellings in it are resolved regardless of years.
    """
    pairs = list(credit_years)
    artists = resolve_artists((credit for credit, _ in pairs), overrides)
    overridden_names = {*overrides, *overrides.values()}
    dated_credits = _date_anachronistic_credits(
        (pair for pair in pairs if pair[0].name not in overridden_names), artists
    )
    if not dated_credits:
        return artists
    separated = resolve_artists(
        (dated_credits.get(credit, credit) for credit, _ in pairs), overrides
    )
    return {credit: separated[dated_credits.get(credit, credit)] for credit in artists}


def _date_anachronistic_credits(
    credit_years: Iterable[tuple[Credit, int | None]], artists_by_credit: Mapping[Credit, Artist]
) -> dict[Credit, Credit]:
    """Give a period of activity to each credit whose artist can have made none of its works."""
    years_by_credit = defaultdict(list)
    for credit, year in credit_years:
        if (
            year is not None
            and credit.autograph
            and not credit.life
            and credit in artists_by_credit
        ):
            years_by_credit[credit].append(year)
    return {
        credit: replace(credit, life=f"active {sorted(years)[len(years) // 2]}")
        for credit, years in years_by_credit.items()
        if not any(_is_possible_year(year, artists_by_credit[credit]) for year in years)
    }


def _is_possible_year(year: int, artist: Artist) -> bool:
    is_before_birth = artist.birth is not None and year < artist.birth
    is_after_death = artist.death is not None and year > artist.death + _MAX_POSTHUMOUS_YEARS
    return not (is_before_birth or is_after_death)
