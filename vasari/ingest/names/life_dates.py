"""Parse an artist's life dates, and test whether two sets of dates can belong to one person."""

import re
from dataclasses import dataclass
from functools import lru_cache

from anyascii import anyascii

from vasari.ingest.dates.days import strip_days_and_months
from vasari.ingest.dates.parse import MAX_DATE_LENGTH, parse_date

_BORN = (
    r"\b(?:born|b\.|bapti[sz]ed|bapt\.|geb\.|geboren|getauft|fodd|f\.|nee?|nat[oa]|nacid[oa])|\*"
)
_DIED = r"\b(?:died|d\.|buried|gest\.|gestorben|dod|overleden|mort[eoa]?|muert[oa]|m\.)|\+"
_ACTIVE = (
    r"\b(?:active|act\.|fl\.?|flourished|working|mentioned|documented|recorded|exhibited|painted"
    r"|master|tatig|erwahnt|nachweisbar|verksam|werkzaam|actif|attiv[oa]|notizie|activ[oa])"
)
_APPROXIMATE = (
    r"\b(?:ca?\b|circa|about|probably|before|after|by|or|um|vor|nach|vers|omkring|than)|[?/]"
)
_TOKEN = re.compile(
    rf"(?P<born>{_BORN})(?![a-z])|(?P<died>{_DIED})(?![a-z])|(?P<active>{_ACTIVE})(?![a-z])"
    r"|(?P<year>(?<!\d)\d{3,4})(?![\ds])(?:(?:/| or )\d{1,4})?(?:-(?P<short>\d\d)(?!\d))?"
    r"|(?P<dash>(?<![a-z])-|-(?![a-z])|(?<=[a-z])-(?=[a-z]+\.? \d))"
)
_MAX_LIFESPAN_YEARS = 115
_MAX_CAREER_YEARS = 70
_MIN_WORKING_AGE = 10


@dataclass(frozen=True)
class LifeDates:
    """The years known of an artist's life. Years BCE are negative.

    Attributes
    ----------
    active
        The first and last of the other years mentioned, such as a period of activity.
    is_approximate
        Whether the dates are qualified by "circa", "before", "?" or similar.
    """

    birth: int | None = None
    death: int | None = None
    active: tuple[int, int] | None = None
    is_approximate: bool = False

    def estimate_working_period(self) -> tuple[int, int] | None:
        """Return the first and last year in which the artist can have worked, if that is known."""
        if self.birth:
            return self.birth + _MIN_WORKING_AGE, self.death or self.birth + _MAX_LIFESPAN_YEARS
        if self.death:
            return self.death - _MAX_CAREER_YEARS, self.death
        is_career = self.active and self.active[1] - self.active[0] <= _MAX_CAREER_YEARS
        return self.active if is_career else None


@lru_cache(maxsize=65_536)
def parse_life_dates(text: str | None) -> LifeDates:
    """Parse the life dates in the biographical note `text`. Implausible dates are discarded.

    >>> parse_life_dates("Italian, active by 1315–died 1344")
    LifeDates(birth=None, death=1344, active=(1315, 1315), is_approximate=True)
    """
    if not text or len(text) > MAX_DATE_LENGTH:
        return LifeDates()
    normalized = anyascii(text.replace("†", "+")).lower()
    sign = -1 if re.search(r"\bb\.? ?c\b|\bbce\b|\bv\. ?chr", normalized) else 1
    years = _extract_labelled_years(strip_days_and_months(normalized))
    birth, death = (sign * years[label][0] if years[label] else None for label in ("born", "died"))
    is_approximate = bool(re.search(_APPROXIMATE, normalized))
    if birth and death and not 0 < death - birth <= _MAX_LIFESPAN_YEARS:
        return LifeDates()
    if active := [sign * year for year in years["active"]]:
        return LifeDates(birth, death, (min(active), max(active)), is_approximate)
    if not (birth or death) and (dates := parse_date(text)):
        # The period may be the work's and not the maker's, so start it a generation earlier.
        return LifeDates(active=(dates.year_from - 30, dates.year_to), is_approximate=True)
    return LifeDates(birth, death, None, is_approximate)


def format_life_dates(birth: int | None, death: int | None) -> str:
    """Format the known years as `parse_life_dates` reads them, or return "" if there are none.

    >>> format_life_dates(1606, 1669), format_life_dates(None, 1344)
    ('1606–1669', 'died 1344')
    """
    if birth and death:
        return f"{birth}–{death}"
    return f"born {birth}" if birth else f"died {death}" if death else ""


def _extract_labelled_years(text: str) -> dict[str, list[int]]:
    """Group the years in the lower-case ASCII `text` under "born", "died" and "active"."""
    years: dict[str, list[int]] = {"born": [], "died": [], "active": []}
    label = ""
    for token in _TOKEN.finditer(text):
        if token["dash"]:
            if (years["born"] and not label) or token.start() == 0:
                label = "died"
        elif not token["year"]:
            label = token.lastgroup or ""
        elif (year := int(token["year"])) <= 2100:
            opens_range = token["short"] or re.match(r"[^\d,;]*-", text[token.end() :])
            year_label = label or ("born" if opens_range and not years["born"] else "")
            if year_label:
                years[year_label].append(year)
            if year_label == "born" and token["short"]:
                years["died"].append(year + (int(token["short"]) - year) % 100)
            label = label if label == "active" else ""
    return years


def count_agreeing_dates(first: LifeDates, second: LifeDates) -> int | None:
    """Count how many of the birth and death years of `first` and `second` agree.

    Returns
    -------
    int or None
        0, 1 or 2, or None if the dates cannot belong to one person. An identical period of
        activity counts as 1.
    """
    year_pairs = [(first.birth, second.birth), (first.death, second.death)]
    gaps = [abs(year - other_year) for year, other_year in year_pairs if year and other_year]
    is_approximate = first.is_approximate or second.is_approximate
    if len(gaps) == 2:
        # Museums often differ by several years on one date, but rarely on both.
        smaller_gap_limit, larger_gap_limit = (5, 20) if is_approximate else (1, 5)
        if min(gaps) > smaller_gap_limit or max(gaps) > larger_gap_limit:
            return None
        return sum(gap <= (10 if is_approximate else 2) for gap in gaps)
    if gaps and gaps[0] > (10 if is_approximate else 1):
        return None
    if (
        first.active
        and first.active == second.active
        and first.active[1] - first.active[0] in range(1, _MAX_CAREER_YEARS)
    ):
        return 1
    return len(gaps) if _can_overlap(first, second) and _can_overlap(second, first) else None


def _can_overlap(life: LifeDates, other_life: LifeDates) -> bool:
    """Return whether the known years of `other_life` can fall within the lifetime of `life`."""
    known_years = [year for year in (life.birth, life.death, *(life.active or ())) if year]
    start, end = other_life.birth or other_life.death, other_life.death or other_life.birth
    if other_life.active:
        start, end = (
            other_life.birth or other_life.active[0],
            other_life.death or other_life.active[1],
        )
    if not known_years or start is None or end is None:
        return True
    earliest = life.birth or min(known_years) - (
        _MAX_LIFESPAN_YEARS if life.death else _MAX_CAREER_YEARS
    )
    latest = life.death or max(known_years) + (
        _MAX_LIFESPAN_YEARS if life.birth else _MAX_CAREER_YEARS
    )
    return start <= latest + 10 and end >= earliest - 10
