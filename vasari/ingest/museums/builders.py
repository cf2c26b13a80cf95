"""Build records from raw field values, with the normalization that all formats share."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vasari.ingest.dates.parse import parse_date
from vasari.ingest.museums.time_values import format_open_date
from vasari.ingest.names.anonymous import is_anonymous
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.life_dates import parse_life_dates
from vasari.ingest.names.normalization import split_normalized_words
from vasari.ingest.names.qualifiers import is_autograph, is_qualifier, split_qualifier
from vasari.records.catalogue import DateRange
from vasari.records.museums import NAME_URI_PREFIX, Maker, Record, Relation, select_web_url
from vasari.text import collapse_whitespace

type RawYear = str | int | None
"""A year as a source gives it: a number, an ISO date or free text."""

_LEADING_YEAR = re.compile(r"\s*([+-]?\d{1,11})(?:\.0+)?\s*(?:$|[-/T]|\?)")
_START_OF_YEAR = re.compile(r"-01-01T00:00:00")
_NON_MAKER_ROLE = re.compile(
    r"sitter|subject|dedicatee|patron|owner|donor|person in", re.IGNORECASE
)
_CURRENT_YEAR = datetime.date.today().year


def parse_year(value: RawYear) -> int | None:
    """Extract the year from `value`, even if it is an invalid ISO date.

    Year 0 and future years give None, because museums use 0 and 9999 for a missing value.

    >>> values = ("1885-31-12", "+1450-00-00T00:00:00Z", "1869.0", "-0350", "9999")
    >>> [parse_year(value) for value in values]
    [1885, 1450, 1869, -350, None]
    """
    if value is None:
        return None
    if match := _LEADING_YEAR.match(str(value)):
        year = int(match[1])
    else:
        year = dates.year_from if (dates := parse_date(str(value))) else 0
    return year if year and year <= _CURRENT_YEAR else None


def _resolve_date_range(date: str | None, begin: RawYear, end: RawYear) -> DateRange | None:
    """Return the range from `begin` to `end`, or the range parsed from the text `date`.

    `date` is used if a bound is missing, if it contradicts the bounds, or if it names a day.
    """
    parsed_range = parse_date(date) if date else None
    first_year, last_year = parse_year(begin), parse_year(end)
    if first_year and last_year and last_year > first_year and _START_OF_YEAR.search(str(end)):
        last_year -= 1  # an exclusive bound: 1888 may end at 1889-01-01T00:00:00
    if parsed_range and not (first_year and last_year):
        return parsed_range
    if not first_year and (open_date := format_open_date(None, last_year)):
        return parse_date(open_date)
    last_year = last_year or first_year  # museums give an exact year as a beginning without an end
    if first_year is None or last_year is None or first_year > last_year:
        return parsed_range
    if parsed_range and (
        parsed_range.day or first_year > parsed_range.year_to or last_year < parsed_range.year_from
    ):
        return parsed_range
    return DateRange(first_year, last_year)


def _deduplicate_texts(texts: Iterable[str | None]) -> tuple[str, ...]:
    """Return the distinct non-blank `texts` in order, with their whitespace collapsed."""
    return tuple(dict.fromkeys(filter(None, map(collapse_whitespace, texts))))


def is_biographical_note(text: str) -> bool:
    """Check whether `text` has dates but no name, as in "French, 1848-1903"."""
    return any(map(str.isdigit, text)) and is_anonymous(text)


def _extract_nationality(life: str | None) -> str | None:
    """Return the nationality with which the biographical note `life` begins, if any."""
    first_part = re.split(r"[,(]", life or "")[0].strip()
    words = split_normalized_words(first_part)
    is_adjective = (
        len(words) == 1 and words[0].isalpha() and words[0] not in ("unknown", "anonymous")
    )
    return first_part if is_adjective and is_anonymous(first_part) else None


def _format_name_uri(name: str | None, birth: int | None, death: int | None) -> str:
    """Return the substitute URI of a person who has no identifier in the source."""
    life_dates = f" ({birth or ''}-{death or ''})" if birth or death else ""
    return f"{NAME_URI_PREFIX}{name}{life_dates}"


def build_person(
    source: str,
    names: Iterable[str | None],
    *,
    uri: str | None = None,
    url: str | None = None,
    ids: Iterable[str] = (),
    life: str | None = None,
    birth: RawYear = None,
    death: RawYear = None,
    nationality: str | None = None,
    places: Iterable[str] = (),
    relations: Iterable[Relation] = (),
) -> Record:
    """Build the record of a person.

    Parameters
    ----------
    source : str
        The name of the source.
    names : iterable of str or None
        The person's names. The first that is not blank is the main name.
    uri : str, optional
        The person's URI in the source. By default it is derived from the name and the life dates.
    url : str, optional
        The person's public web page. By default it is `uri`, if that is a web address.
    ids : iterable of str
        Identifiers as ``scheme:value``.
    life : str, optional
        A biographical note, such as "French, 1848-1903". Dates in it replace `birth` and `death`,
        which museums fill with estimates if only an artist's active years are known.
    birth, death : str or int, optional
        Years in any form that `parse_year` accepts.
    nationality : str, optional
        By default it is extracted from `life`.
    places : iterable of str
        The places where the person worked.
    relations : iterable of Relation
        Documented teachers, students and influences.

    Returns
    -------
    Record
        A record of kind "person".
    """
    name, *other_names = _deduplicate_texts(names) or (None,)
    if name and any(map(str.isdigit, name)) and len(name_credits := parse_credits(name)) == 1:
        [credit] = name_credits
        name = f"{credit.qualifier or ''} {credit.name}".strip()
        life = life or credit.life
    if name and life:
        full_name, _, suffix = name.rpartition(", ")
        if _extract_nationality(suffix) and " " in full_name:  # "Claude Monet, French, 1840-1926"
            name, nationality = full_name, nationality or suffix
    life_dates = parse_life_dates(life)
    if life_dates.birth or life_dates.death or life_dates.active:
        birth_year, death_year = life_dates.birth, life_dates.death
    else:
        birth_year, death_year = parse_year(birth), parse_year(death)
    return Record(
        "person",
        source,
        uri or _format_name_uri(name, birth_year, death_year),
        name,
        tuple(filter(None, other_names)),
        tuple(dict.fromkeys(ids)),
        dates=DateRange(*life_dates.active) if life_dates.active else None,
        birth=birth_year,
        death=death_year,
        nationality=collapse_whitespace(nationality) or _extract_nationality(life),
        places=tuple(places),
        relations=tuple(dict.fromkeys(relations)),
        url=select_web_url(url, uri),
    )


def build_maker(person: Record, role: str | None = None, qualifier: str | None = None) -> Maker:
    """Credit `person` with a work, moving any qualifier in the name or `role` to `qualifier`."""
    role = (collapse_whitespace(role) or "").lower()
    qualifier = (collapse_whitespace(qualifier) or "").lower()
    name, name_qualifier = split_qualifier(person.name) if person.name else (None, None)
    if name_qualifier:
        # The source's URI identified the qualified name as a whole, and not the master.
        uri = _format_name_uri(name, person.birth, person.death)
        person = replace(person, uri=uri, url=None, name=name, other_names=())
        if name_qualifier.lower() not in qualifier:
            qualifier = f"{qualifier} {name_qualifier.lower()}".strip()
    if is_qualifier(role) or not is_autograph(role):
        role, qualifier = "", role if role == qualifier else f"{qualifier} {role}".strip()
    if qualifier in ("and", "or", "by", "with"):
        qualifier = ""
    return Maker(person, role or None, qualifier or None, is_autograph(qualifier))


def credit_influencers(
    makers: Iterable[Maker], influencers: Iterable[Record], qualifier: str | None = None
) -> list[Maker]:
    """Return the `makers` of one activity, and credits with `qualifier` for its `influencers`.

    An influencer who is already credited by name, as in "Workshop of X", identifies that master.
    """
    all_makers = list(makers)
    for influencer in influencers:
        masters = [None if maker.autograph else maker.person.name for maker in all_makers]
        if influencer.name and influencer.name in masters:
            index = masters.index(influencer.name)
            all_makers[index] = replace(all_makers[index], person=influencer)
        else:
            all_makers.append(build_maker(influencer, None, qualifier or "manner of"))
    return all_makers


def parse_makers(source: str, text: str) -> list[Maker]:
    """Parse the makers in `text`, such as "Workshop of Rubens (Flemish, 1577-1640)"."""
    return [
        Maker(
            build_person(source, [credit.name], life=credit.life),
            credit.role,
            credit.qualifier,
            credit.autograph,
        )
        for credit in parse_credits(text)
    ]


def _filter_makers(makers: Iterable[Maker]) -> tuple[Maker, ...]:
    """Drop duplicates, unidentified people and roles such as sitter or donor from `makers`."""
    valid_makers: list[Maker] = []
    for maker in makers:
        name = maker.person.name
        if valid_makers and name and is_qualifier(name):  # "Studio" qualifies the previous maker
            qualifier = valid_makers[-1].qualifier or f"and {name.lower()}"
            valid_makers[-1] = replace(valid_makers[-1], qualifier=qualifier)
        elif (name or maker.person.ids) and not _NON_MAKER_ROLE.search(maker.role or ""):
            valid_makers.append(maker)
    return tuple(dict.fromkeys(valid_makers))


def build_work(
    source: str,
    uri: str,
    titles: Iterable[str | None],
    *,
    ids: Iterable[str] = (),
    date: str | None = None,
    begin: RawYear = None,
    end: RawYear = None,
    makers: Sequence[Maker] = (),
    images: Iterable[str | None] = (),
    institution: str | None = None,
    medium: str | None = None,
    size: str | None = None,
    rights: str | None = None,
    style: str | None = None,
    url: str | None = None,
    subjects: Iterable[str | None] = (),
) -> Record:
    """Build the record of a work.

    Parameters
    ----------
    source, uri : str
        The name of the source, and the work's URI in it.
    titles : iterable of str or None
        The work's titles. The first that is not blank is the main title.
    ids : iterable of str
        Identifiers as ``scheme:value``.
    date : str, optional
        The date as displayed. It determines the year range if `begin` or `end` is missing, if it
        contradicts them, or if it names a day.
    begin, end : str or int, optional
        The bounds of the year range, in any form that `parse_year` accepts.
    makers : sequence of Maker
        The credited people. Those with a role such as sitter or donor are dropped.
    images : iterable of str or None
        URLs or file names of images.
    institution, medium, size, rights, style : str, optional
        Free text.
    url : str, optional
        The work's public web page. By default it is `uri`, if that is a web address.
    subjects : iterable of str or None
        Terms for what the work depicts or is about.

    Returns
    -------
    Record
        A record of kind "work".
    """
    title, *other_titles = _deduplicate_texts(titles) or (None,)
    return Record(
        "work",
        source,
        uri,
        title,
        tuple(filter(None, other_titles)),
        tuple(dict.fromkeys(ids)),
        date=collapse_whitespace(date),
        dates=_resolve_date_range(date, begin, end),
        institution=collapse_whitespace(institution),
        medium=collapse_whitespace(medium),
        size=collapse_whitespace(size),
        rights=collapse_whitespace(rights),
        style=collapse_whitespace(style),
        images=_deduplicate_texts(images),
        makers=_filter_makers(makers),
        url=select_web_url(url, uri),
        subjects=_deduplicate_texts(subjects),
    )
