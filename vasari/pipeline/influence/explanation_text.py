"""The sentences of an explanation. `source` and `target` are display names."""

from math import floor

import pandas as pd

from vasari.graph.connection import Row
from vasari.records.arrays import FloatArray
from vasari.records.lift import describe_lift, format_lift
from vasari.records.works import WORK_COLUMNS
from vasari.registry.layers import get_layer_label
from vasari.session.lookup import describe_work
from vasari.text import format_count, format_list, format_years

type Period = tuple[int, int]
"""A first and a last year."""

RESEMBLANCE_CAVEAT = (
    "Resemblance is weak evidence: a common source, a subject or chance can cause it too."
)
OUTDATED_LINK_NOTE = (
    "An earlier version of Vasari stored this link with other figures. A new analysis replaces it."
)

_MAX_SIMILAR_LAYERS = 5
_MAX_DISSIMILAR_LAYERS = 3
_DISSIMILAR_THRESHOLD = 0.25  # Of `closer_than`.
_MAX_LIFE_YEARS = 110


def describe_reversal(source: str, target: str) -> str:
    """Say that the requested link from `source` to `target` is explained in reverse."""
    return (
        f"The dates rule out a link from {source} to {target}, so this is about the other way "
        "round."
    )


def describe_artist_verdict(
    source: str, target: str, pair: Row | None, *, is_linked: bool, is_supported: bool
) -> str:
    """Say whether two artists are linked, or why not.

    `pair` has their `lift` and `score`, and is None if the dates forbid a link. `is_supported`
    means that their evidence is enough for one.
    """
    if pair is None:
        return f"No work by {source} or {target} can be dated after the other's: there is no link."
    figures = f"{describe_lift(pair['lift'])} (score {pair['score']:.2g})"
    if is_linked:
        return f"{source} may have influenced {target}: {figures}."
    if is_supported:
        return (
            f"A link from {source} to {target} is {figures}, but {target} has stronger or more "
            "direct sources, so it is not stored."
        )
    return f"The evidence is too weak for a link from {source} to {target}, which is {figures}."


def describe_decided_link(lift: float, score: float) -> str:
    """Give the computed figures of a link that the user has confirmed or rejected."""
    return f"Apart from that decision, the link is {describe_lift(lift)} (score {score:.2g})."


def describe_missing_earlier_work(source: str, target: str) -> str:
    """Say that the collection cannot test a documented or decided link."""
    return (
        f"The pictures cannot test this, because the collection has no work by {source} that is "
        f"dated before one by {target}."
    )


def describe_unsupported_claim(lift: float, score: float) -> str:
    """Give the computed figures of a documented link that has too little visual evidence."""
    return (
        f"The pictures alone would not give this link: by them it is {describe_lift(lift)} "
        f"(score {score:.2g})."
    )


def describe_echo(source: str, target: str, layer: str, similarity: float | None) -> str:
    """Say that `target` echoes `source` in `layer`, or that it does not if `similarity` is None."""
    if similarity is None:
        return f"“{target}” does not echo “{source}” in {get_layer_label(layer)}."
    return (
        f"“{target}” echoes “{source}” in {get_layer_label(layer)}, with a similarity of "
        f"{similarity:.2f} out of 1."
    )


def describe_unlinked_echo(lift: float, *, shares_artist: bool) -> str:
    """Say how an echo differs from a link, and give the `lift` of the works as a whole."""
    reason = (
        "The two share an artist, and links join different artists only"
        if shares_artist
        else "An echo is weaker evidence than a link, which needs a likeness in many layers"
    )
    return f"{reason}. As whole pictures, the pair is {describe_lift(lift)}."


def describe_artist_layer(layer: str, base_layer: str, closer_than: float) -> str:
    """Give two artists' `closer_than` in `base_layer`, which is `layer` or one of its members."""
    aggregate = "" if layer == base_layer else f", a part of {get_layer_label(layer)}"
    return (
        f"In {get_layer_label(base_layer)}{aggregate}, they are closer than "
        f"{_format_percent(closer_than)} of the other possible sources."
    )


def describe_supporting_works(source: str, target: str, work_count: int, threshold: float) -> str:
    """Give `work_count`, the works of `target` that are unusually close to one of `source`."""
    criterion = (
        f"closer to an earlier work by {source} than {_format_percent(threshold)} of pairs from "
        "their periods"
    )
    if not work_count:
        return f"No work by {target} is {criterion}."
    verb = "is" if work_count == 1 else "are"
    return f"This rests on {format_count(work_count, 'work')} by {target} that {verb} {criterion}."


def describe_unclear_direction(source: str, target: str, precedence: float) -> str:
    """Warn that `precedence`, the fraction of pairs with the work of `source` first, is low."""
    return (
        f"The direction is unclear: their careers overlap, and the work by {source} is the earlier "
        f"in only {_format_percent(precedence)} of pairs of their works. {target} may have been "
        "the source, or each may have learned from the other."
    )


def describe_shared_facts(pair: Row, factor: float, *, is_known: bool) -> str:
    """Say which nationalities and places a `pair` shares, and by what `factor` they raise its odds.

    `is_known` means that some nationality or place is known for each of the two artists.
    """
    facts = [
        f"{verb} {format_list(pair[column])}"
        for verb, column in (("are", "shared_nationalities"), ("worked in", "shared_places"))
        if pair[column]
    ]
    if facts:
        return (
            f"Both {', and both '.join(facts)}. Apart from the pictures, that multiplies the odds "
            f"of a link by {format_lift(factor)}."
        )
    if is_known:
        return "They are not known to share a nationality or a place of activity."
    return "Nationality and places of activity are not known for both, and play no part."


def summarize_link(link: Row) -> str:
    """Sum up the evidence in `link` for a caption. Any of its values may be missing.

    >>> summarize_link({"lift": 6.0, "works": 3, "direction": "unclear", "shared_places": ["Rome"]})
    '6 times likelier than dates alone. Rests on 3 works. Both: Rome. Direction unclear.'
    """
    parts = []
    if link.get("decision"):
        parts.append(f"{'Confirmed' if link['decision'] == 'yes' else 'Rejected'} by a user")
    if pd.notna(link.get("lift")):
        parts.append(describe_lift(link["lift"]).capitalize())
    if pd.notna(link.get("works")):
        parts.append(f"Rests on {format_count(int(link['works']), 'work')}")
    if facts := [*link.get("shared_nationalities", ()), *link.get("shared_places", ())]:
        parts.append(f"Both: {', '.join(facts)}")
    if link.get("direction") == "unclear":
        parts.append("Direction unclear")
    return " ".join(f"{part}." for part in parts)


def describe_work_verdict(
    source: str,
    target: str,
    score: float,
    lift: float,
    *,
    is_linked: bool,
    is_ordered: bool,
    shares_artist: bool,
) -> str:
    """Say whether two works are linked, or why not. `is_ordered` means that `source` is earlier."""
    if is_linked:
        return (
            f"“{source}” may have influenced “{target}”: {describe_lift(lift)} (score {score:.2f})."
        )
    if shares_artist:
        return f"“{source}” and “{target}” share an artist, and links join different artists only."
    if not is_ordered:
        return (
            f"Neither of “{source}” and “{target}” can be dated after the other: there is no link."
        )
    return (
        f"The evidence is too weak for a link from “{source}” to “{target}”, which is "
        f"{describe_lift(lift)}."
    )


def describe_source_rank(target: str, candidates: pd.DataFrame, source_index: int) -> str:
    """Give the rank of the row `source_index` among `candidates`, the sources of `target`."""
    if len(candidates) == 1:
        return f"The collection holds no other possible source for {target} to compare with."
    ranks = candidates[["score", "resemblance", "prior"]].rank(ascending=False, method="min")
    by_score, by_resemblance, by_prior = (
        _format_ordinal(int(rank)) for rank in ranks.loc[source_index]
    )
    return (
        f"That is {by_score} among the {len(candidates):,} artists who could be a source for "
        f"{target}: {by_resemblance} by resemblance alone, and {by_prior} by dates and numbers of "
        "works alone."
    )


def describe_interval(earlier_year: int, later_year: int) -> str:
    """Say how many years apart two works were made."""
    if earlier_year == later_year:
        return "They were made in the same year."
    return f"They were made {format_count(later_year - earlier_year, 'year')} apart."


def describe_overall_similarity(
    closer_than: float, source_period: Period | None, target_period: Period | None
) -> str:
    """Give `closer_than`, the fraction of pairs from the two periods that are less alike."""
    pairs = describe_baseline_pairs(source_period, target_period)
    return f"They are more alike than {_format_percent(closer_than)} of {pairs}."


def describe_baseline_pairs(source_period: Period | None, target_period: Period | None) -> str:
    """Name the pairs of works from two periods. None stands for the whole collection."""
    if source_period is None or target_period is None:
        return "pairs of works in the collection"
    periods = dict.fromkeys(format_years(*years) for years in (source_period, target_period))
    return f"pairs of works from {' and '.join(periods)}"


def describe_neighbour_rank(rank: int, candidate_count: int) -> str:
    """Give the source's `rank` by distance among the `candidate_count` earlier works."""
    nearest = "nearest" if rank == 1 else f"{_format_ordinal(rank)} nearest"
    candidates = format_count(candidate_count, "earlier work")
    return f"The first is the {nearest} of {candidates} by other artists."


def describe_layers(
    layers: pd.DataFrame, threshold: float, chance_rate: float | None, baseline: str
) -> list[str]:
    """Say in which layers a pair is unusually alike, and in which it differs most.

    Parameters
    ----------
    layers : pandas.DataFrame
        `Explanation.layers`.
    threshold : float
        The value of `closer_than` from which a layer is unusual.
    chance_rate : float or None
        Probability that a layer is unusual for a random pair, if known.
    baseline : str
        What the pair is compared with, such as "those pairs".
    """
    unusual = layers[layers["unusual"]]
    dissimilar = layers[layers["closer_than"] < _DISSIMILAR_THRESHOLD][::-1]
    comparison = ""
    if chance_rate is not None:
        expected_count = max(round(len(layers) * chance_rate), 1)
        comparison = f", against about {expected_count} for a pair taken at random"
    sentences = [
        f"They are closer than {threshold:.0%} of {baseline} in {len(unusual) or 'none'} of "
        f"{len(layers)} layers{comparison}."
    ]
    if len(unusual):
        strongest = unusual[["layer", "closer_than"]].head(_MAX_SIMILAR_LAYERS).to_numpy()
        labels = [
            f"“{get_layer_label(name)}” ({_format_percent(closer_than)})"
            for name, closer_than in strongest
        ]
        sentences.append(f"They are most unusually alike in {format_list(labels)}.")
    if len(dissimilar):
        names = dissimilar["layer"].head(_MAX_DISSIMILAR_LAYERS)
        labels = [f"“{get_layer_label(name)}”" for name in names]
        sentences.append(f"They differ most in {format_list(labels)}.")
    return sentences


def describe_region_matches(matches: pd.DataFrame) -> str:
    """Give the number and total area of `matches`, as in `Explanation.regions`."""
    if matches.empty:
        return "No region of the one has a counterpart in the other."
    return (
        f"The best-matched regions make {format_count(len(matches), 'pair')} and cover "
        f"{matches['area'].sum():.0%} of the second work."
    )


def describe_closest_works(pair: pd.Series) -> str:
    """Name two artists' closest works, given as `pair`, a row of `Explanation.works`."""
    return f"Their closest works are {_describe_work_pair(pair)}."


def describe_example_works(pair: pd.Series) -> str:
    """Name the works that were chosen to show a link, given as in `describe_closest_works`."""
    return f"The link is shown by {_describe_work_pair(pair)}."


def describe_career(name: str, times: FloatArray) -> str:
    """Give the number and range of `times`, the dates of an artist's works in fractional years."""
    years = format_years(floor(times.min()), floor(times.max()))
    return f"{name} has {format_count(len(times), 'dated work')} here, of {years}."


def describe_flags(work: Row) -> str:
    """Warn that the reproduction of `work` is flagged."""
    return (
        f"The reproduction {work['file']} is flagged ({', '.join(work['flags'])}), which can make "
        "a likeness or hide one."
    )


def describe_life_overlap(first: pd.Series, second: pd.Series) -> str:
    """Say whether two artists' lives certainly overlapped, certainly did not, or may have.

    `first` and `second` each have a `name`, and a `birth` and a `death` that may be missing.
    They may also have the `first_year` and `last_year` of their works.
    """
    both = f"{_format_artist(first)} and {_format_artist(second)}"
    for earlier, later in ((first, second), (second, first)):
        death, birth = earlier["death"], later["birth"]
        if pd.notna([death, birth]).all() and death < birth:
            gap = format_count(birth - death, "year")
            return f"{_format_artist(earlier)} died {gap} before {_format_artist(later)} was born."
    births, deaths = [first["birth"], second["birth"]], [first["death"], second["death"]]
    if pd.notna([*births, *deaths]).all():
        return f"The lives of {both} overlapped, in {format_years(max(births), min(deaths))}."
    if pd.notna(births).all():
        elder = min(first, second, key=lambda artist: artist["birth"])
        if pd.notna(elder["death"]):
            return f"The lives of {both} overlapped: {elder['name']} lived until {elder['death']}."
    if "first_year" in first and "first_year" in second:
        earlier, later = sorted((first, second), key=lambda artist: artist["first_year"])
        if later["first_year"] <= earlier["last_year"]:
            return f"The lives of {both} overlapped: both were at work in {later['first_year']}."
        last_death = pd.Series([earlier["death"], earlier["first_year"] + _MAX_LIFE_YEARS]).dropna()
        first_birth = pd.Series([later["birth"], later["last_year"] - _MAX_LIFE_YEARS]).dropna()
        if last_death.min() < first_birth.max():
            return f"The works of {both} are too far apart for their lives to have overlapped."
    return f"The life dates of {both} are not known well enough to say if their lives overlapped."


def describe_documented_links(links: pd.DataFrame, names: pd.Series) -> list[str]:
    """Cite each of `links`, rows of `read_documented_links`. `names` is indexed by artist id."""
    if links.empty:
        return ["Nothing in this workspace documents a link between the two artists."]
    return [
        f"It is documented that {names[source]} {format_list(verbs)} {names[target]} "
        f"({'; '.join(citations or sources) or 'no source is given'})."
        for source, target, verbs, sources, citations in links.itertuples(index=False)
    ]


def _describe_work_pair(pair: pd.Series) -> str:
    source, target = (
        describe_work({name: pair[f"{side}_{name}"] for name in WORK_COLUMNS})
        for side in ("source", "target")
    )
    return (
        f"“{source}” and “{target}”, which are more alike than "
        f"{_format_percent(pair['closer_than'])} of pairs from their periods"
    )


def _format_artist(artist: pd.Series) -> str:
    """Format the name of `artist`, followed by whichever life dates are known."""
    years = "–".join("" if pd.isna(artist[key]) else str(artist[key]) for key in ("birth", "death"))
    return artist["name"] if years == "–" else f"{artist['name']} ({years})"


def _format_percent(fraction: float) -> str:
    """Format `fraction` as a percentage, rounded down so that it never overstates.

    >>> _format_percent(1), _format_percent(0.9996), _format_percent(0.57)
    ('100%', '99.9%', '57%')
    """
    tenths = floor(fraction * 1000 + 1e-6)
    return f"{tenths / 10}%" if 990 < tenths < 1000 else f"{tenths // 10}%"


def _format_ordinal(number: int) -> str:
    """Format `number` as an English ordinal.

    >>> [_format_ordinal(number) for number in (1, 3, 12, 22, 1011)]
    ['1st', '3rd', '12th', '22nd', '1,011th']
    """
    last_digit = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{number:,}" + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")
