"""The findings of the `compare` study, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from vasari.records.arrays import IntArray
from vasari.registry.scores import SCORES
from vasari.studies.compare_sides import MIN_SIDE_WORKS, Side
from vasari.text import format_list

_MAX_NAMED_LAYERS = 5
_MAX_NAMED_MEASURES = 6
_UNIT_SENTENCES = {
    "artist": "For {}, artists count equally and are resampled and held out whole, so the "
    "intervals are about other artists.",
    "year": "For {}, there are too few artists to resample, so each artist's years are: the "
    "intervals are about other works by the same artists, and not about other artists.",
    "work": "For {}, there are too few named artists and years to resample, so single works are: "
    "the intervals are too narrow if those works form a series.",
}


def summarize_comparison(
    sides: Sequence[Side],
    captions: Sequence[str],
    unit_kinds: Sequence[str],
    scores: pd.DataFrame,
    layers: pd.DataFrame,
    measures: pd.DataFrame,
    notes: Sequence[str],
) -> str:
    """Describe the sides, what separates them, their scores, and what the intervals cover."""
    names = [side.name for side in sides]
    introductions = (
        f"{letter} is the {side.kind} {side.name}: {caption}."
        for letter, side, caption in zip("AB", sides, captions, strict=True)
    )
    unit_sentences = (
        _UNIT_SENTENCES[kind].format(
            format_list(name for name, unit in zip(names, unit_kinds, strict=True) if unit == kind)
        )
        for kind in dict.fromkeys(unit_kinds)
    )
    paragraphs = (
        [*introductions, *notes],
        [*_describe_layers(layers), _describe_measures(names[0], measures)],
        _describe_scores(names, scores),
        unit_sentences,
    )
    return "\n".join(filter(None, (" ".join(filter(None, sentences)) for sentences in paragraphs)))


def omit_repeated_layers(layers: pd.DataFrame) -> pd.DataFrame:
    """Keep the first of each contrast layer and its equivalent on swatches."""
    return layers[~layers["layer"].str.removeprefix("palette_").duplicated()]


def describe_date_mismatch(names: Sequence[str], years: Sequence[IntArray]) -> str:
    """Warn if most works of a side lie outside the years that both sides cover, or return ""."""
    if not all(map(len, years)):
        return ""
    # The outer twentieths are left out, so that one late follower does not extend a style.
    first_year = max(np.quantile(side_years, 0.05, method="lower") for side_years in years)
    last_year = min(np.quantile(side_years, 0.95, method="higher") for side_years in years)
    counts = [
        np.count_nonzero((first_year <= side_years) & (side_years <= last_year))
        for side_years in years
    ]
    is_outside = [
        int(count) < len(side_years) / 2 for count, side_years in zip(counts, years, strict=True)
    ]
    if not any(is_outside):
        return ""
    if all(is_outside):
        return "They are mostly of different periods, which may explain their difference in looks."
    side = is_outside.index(True)
    text = (
        f"Most works of {names[side]} are outside the years that both cover, so date may explain "
        "how they differ in appearance."
    )
    if min(counts) < MIN_SIDE_WORKS or first_year < 1000:  # `years` takes ranges of four digits.
        return text
    return f"{text} To compare contemporaries, add `years='{first_year}-{last_year}'`."


def _describe_layers(layers: pd.DataFrame) -> Iterator[str]:
    overall = layers.iloc[0]
    verdict = "tells them apart" if overall["separates"] else "does not clearly tell them apart"
    yield (
        f"Overall appearance {verdict}: {overall['accuracy']:.0%} of held-out works are placed in "
        f"their own group (95% interval {overall['low']:.0%} to {overall['high']:.0%}; chance is "
        "50%)."
    )
    top_layers = omit_repeated_layers(layers[1:].query("separates")).head(_MAX_NAMED_LAYERS)
    if top_layers.empty:
        yield "No single layer clearly separates them."
        return
    layer_texts = (f"{row.meaning} ({row.accuracy:.0%})" for row in top_layers.itertuples())
    yield f"They differ most in: {'; '.join(layer_texts)}."


def _describe_measures(name_a: str, measures: pd.DataFrame) -> str:
    phrases = measures["a_has"].dropna().unique()[:_MAX_NAMED_MEASURES]
    return f"{name_a} has {format_list(phrases)}." if len(phrases) else ""


def _describe_scores(names: Sequence[str], scores: pd.DataFrame) -> Iterator[str]:
    is_higher = (scores["difference_low"] > 0, scores["difference_high"] < 0)
    for name, mask in zip(names, is_higher, strict=True):
        score_texts = [
            f"{row['score']} (by {abs(row['difference']):.0f} {unit})"
            if (unit := SCORES[row["score"]].unit)
            else f"{row['score']} (by {abs(row['difference']):.2f})"
            for row in scores[mask].to_dict("records")
        ]
        if score_texts:
            yield f"{name} is higher in {format_list(score_texts)}."
    if scores["difference_low"].isna().all():
        yield "One of them has too few scored works to compare scores."
        return
    if not (is_higher[0] | is_higher[1]).any():
        yield "No score differs by more than its interval."
    yield "Each work is scored against its own contemporaries."
