"""The registry of scores: each score's name, meaning, method and compute function.

To add a score, write its compute function in `vasari.analytics` and add an entry to `SCORES`.
The commands, the exports and the explorer all read this module.
"""

from collections.abc import Iterable
from dataclasses import dataclass

SCORE_VERSION = 2
"""Version of the scoring rules, which each analysis stores. Vasari 0.1.0 had version 1."""

REGION_DISCOUNT_VERSION = 2
"""The first `SCORE_VERSION` that discounts the scores of pictures with few regions."""

CREDIT_SMOOTHING_VERSION = 2
"""The first `SCORE_VERSION` that applies `CREDIT_SMOOTHING`."""

CREDIT_SMOOTHING = 0.1
"""The `smoothing` of the adjusted creativity scores. See `compute_raw_creativity`."""

RAW_SUFFIX = "_raw"
"""Suffix of the column and property that hold a score before it is adjusted for date."""
STABILITY_PREFIX = "stability_"
"""Prefix of the property that holds the rank interval of a score."""
LEARNED_PREFIX = "learned_"
"""Prefix of the properties that hold a predicted label."""


@dataclass(frozen=True, kw_only=True)
class Score:
    """The definition of one score of a work.

    Attributes
    ----------
    name : str
        Name of the result column and of the `Artwork` property.
    meaning : str
        What the score says, in plain words. It follows the name and a colon in a sentence.
    question : str
        The user's question that the score answers.
    method : str
        How the score is computed, in one sentence.
    function : str
        The compute function as ``"module:function"``, for `pkgutil.resolve_name`. Its signature
        is `vasari.analytics.scores.ScoreFunction`. Scores that name the same function are
        computed in one call. It may return NaN for a work, which then has no such score.
    per_layer : bool
        Whether the score exists in every layer. A work's own score is then that of the combined
        layer.
    accepts_layer : bool
        Whether a score that is not stored `per_layer` can be computed in any layer on request.
    beta : float, optional
        For a score that is a form of creativity, how far it stresses originality (1) over
        influence (0).
    unit : str, optional
        Unit of the score, or None for a z-score among the work's contemporaries.
    raw_baseline : float
        The raw score of an average work.
    reason_function : str, optional
        A function, named like `function`, that takes a `Timeline` and returns for each work the
        reason why it has no such score, or None.
    first_version : int
        The first `SCORE_VERSION` that has the score.
    """

    name: str
    meaning: str
    method: str
    function: str
    question: str = ""
    per_layer: bool = False
    accepts_layer: bool = False
    beta: float | None = None
    unit: str | None = None
    raw_baseline: float = 1.0
    reason_function: str | None = None
    first_version: int = 1


_Z_SCORE_SCALE = "0 is usual for its time, and 2 is rare."
_CREATIVITY_FUNCTION = "vasari.analytics.scores:score_creativity"

SCORES: dict[str, Score] = {
    score.name: score
    for score in (
        Score(
            name="creativity",
            question="What was new, and was then taken up?",
            meaning=(
                f"how far a work is both unlike earlier works and like later ones. {_Z_SCORE_SCALE}"
            ),
            method="PageRank-style credit that weighs departures and echoes equally.",
            function=_CREATIVITY_FUNCTION,
            per_layer=True,
            beta=0.5,
        ),
        Score(
            name="originality",
            question="What was unlike anything before it, followed or not?",
            meaning=f"how far a work departs from the earlier works most like it. {_Z_SCORE_SCALE}",
            method="PageRank-style credit, mostly for departing from earlier works.",
            function=_CREATIVITY_FUNCTION,
            per_layer=True,
            beta=0.9,
        ),
        Score(
            name="influence",
            question="What do later works resemble, new or not?",
            meaning=(
                "how far later works resemble it: no proof that their makers saw it. "
                f"{_Z_SCORE_SCALE}"
            ),
            method="PageRank-style credit, mostly for being echoed by later works.",
            function=_CREATIVITY_FUNCTION,
            per_layer=True,
            beta=0.1,
        ),
        Score(
            name="precocity",
            question="What was ahead of its time?",
            meaning=(
                "how much more a work looks like other artists' later works than like their "
                f"earlier ones. {_Z_SCORE_SCALE}"
            ),
            method=(
                "Mean likeness to other artists' works of 5 to 30 years later, divided by that to "
                "their works of 8 to 35 years earlier."
            ),
            function="vasari.analytics.scores:score_precocity",
            accepts_layer=True,
            reason_function="vasari.analytics.precocity:explain_missing_precocity",
            first_version=2,
        ),
        Score(
            name="multirank",
            question="What stands out in many layers at once?",
            meaning=(
                "how central a work is in the networks of all the layers together. "
                f"{_Z_SCORE_SCALE}"
            ),
            method="MultiRank centrality over the networks of every layer but the aggregates.",
            function="vasari.analytics.scores:score_multirank",
        ),
        Score(
            name="resemblance",
            question="By how many years does its visual complexity lead or lag?",
            meaning=(
                "by how many years a work's look is ahead of its time (or, below 0, behind it)."
            ),
            method=(
                "The median date of the nearest works by other artists in the compression layer, "
                "less the work's date and the trend over time."
            ),
            function="vasari.analytics.scores:score_resemblance",
            unit="years",
            raw_baseline=0.0,
        ),
    )
}
"""Every score by name, in display order."""


def list_layer_scores() -> list[str]:
    """Return the names of the scores that exist in every layer."""
    return [name for name, score in SCORES.items() if score.per_layer]


def list_scores_accepting_layer() -> list[str]:
    """Return the names of the scores that are stored in every layer, or computable in any."""
    return [name for name, score in SCORES.items() if score.per_layer or score.accepts_layer]


def list_stored_scores(score_version: int) -> list[str]:
    """Return the names of the scores that an analysis of `score_version` stored."""
    return [name for name, score in SCORES.items() if score.first_version <= score_version]


def list_score_columns(names: Iterable[str] = SCORES) -> list[str]:
    """Return each of `names` followed by the name of its raw score.

    >>> list_score_columns(["creativity", "multirank"])
    ['creativity', 'creativity_raw', 'multirank', 'multirank_raw']
    """
    return [column for name in names for column in (name, name + RAW_SUFFIX)]


BETAS = {name: score.beta for name, score in SCORES.items() if score.beta is not None}
"""The beta of each score that is a form of creativity."""

MEANINGS = {name: score.meaning for name, score in SCORES.items()} | {
    "weight": "how much a layer's links lead to the most central works. The weights sum to 1.",
}
"""The meaning of each score, and of a layer's MultiRank `weight`."""

ARTIST_SCORE_MEANING = (
    "An artist's score is the mean of the works of their best five years, drawn towards 0 where "
    "those are few. The best work counts for little more than the second best."
)

STYLE_SCORE_MEANING = (
    "A style's score is the mean over its artists, drawn towards 0 where they are few. Styles only "
    "group the works' scores, and have no part in them."
)

RELATED_WORK_HEADINGS = {
    "departs_from": "Earlier works that it departs from, which earns originality",
    "echoes": "Earlier works that it echoes",
    "echoed_by": "Later works that echo it, which earns influence",
    "past": "Other artists' earlier works most like it",
    "future": "Other artists' later works most like it",
}
"""The groups of works that `why` names, by the prefix of their columns."""


def list_related_groups(score: str) -> list[str]:
    """Return the keys of `RELATED_WORK_HEADINGS` for the works that `score` rests on."""
    return ["past", "future"] if score == "precocity" else ["departs_from", "echoes", "echoed_by"]


HEADLINE_SCORES = ("creativity", "precocity")
"""The scores by which the explorer and the report rank artists."""
