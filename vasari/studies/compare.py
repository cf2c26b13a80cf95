"""The `compare` study: two selections, artists or styles side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.graph.vision import read_model, read_vision_vectors
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import (
    COMBINED_LAYER,
    COMPRESSION_LAYER,
    VISION_LAYER,
    get_layer_label,
)
from vasari.registry.scores import list_stored_scores
from vasari.session.filters import FilterOptions
from vasari.session.session import Session
from vasari.studies.compare_sides import Side, resolve_sides
from vasari.studies.compare_summary import (
    describe_date_mismatch,
    omit_repeated_layers,
    summarize_comparison,
)
from vasari.studies.result import Study
from vasari.studies.scope import StudyScope
from vasari.text import format_count, format_years

if TYPE_CHECKING:
    from vasari.analytics.studies.comparison import Design, Estimate

_TYPICAL_COUNT = 6
_BORDERLINE_COUNT = 3
_VISION_AXIS_COUNT = 64
_MAX_VISION_SAMPLE_SIZE = 2000
_MAX_PHRASES = 2
_MEAN_COLUMNS = [
    f"{name}{suffix}" for name in ("a", "b", "difference") for suffix in ("", "_low", "_high")
]


@dataclass(frozen=True)
class Comparison:
    """The findings of the study, before they are drawn. `examples` are rows of `works`."""

    names: list[str]
    captions: list[str]
    summary: str
    scores: pd.DataFrame
    layers: pd.DataFrame
    measures: pd.DataFrame
    works: pd.DataFrame
    examples: pd.DataFrame


def run_compare_study(session: Session, filters: FilterOptions, *, a: str, b: str) -> Study:
    """Compare the scores and the layers of the groups `a` and `b`, among the selected works."""
    from vasari.figures.compare import plot_comparison

    scope = StudyScope(session, filters, require_scores=False)
    result = compare_groups(scope, a, b)
    figure = plot_comparison(
        result.names,
        result.captions,
        result.scores,
        omit_repeated_layers(result.layers),
        result.works,
        scope.add_thumbnails(result.examples),
        scope.format_title(" and ".join(result.names)),
    )
    works = result.works.reset_index(drop=True)
    details = {"layers": result.layers, "measures": result.measures, "works": works}
    highlights = result.scores[["score", "a", "b", *_MEAN_COLUMNS[-3:]]]
    return Study("compare", figure, result.scores, result.summary, highlights, details)


def compare_groups(scope: StudyScope, a: str, b: str) -> Comparison:
    """Compare the groups named `a` and `b` within `scope`."""
    from vasari.analytics.studies.comparison import Design

    *sides, overlap_note = resolve_sides(scope, a, b)
    rows = np.concatenate([side.rows for side in sides])
    is_b = np.arange(len(rows)) >= len(sides[0].rows)
    works = scope.works.loc[rows]
    artist_ids = works["artists"].map(lambda ids: ids[0] if len(ids) else None)
    design = Design.from_works(is_b, artist_ids, works["year"])

    scores = _compare_scores(scope, rows, design)
    measures = _compare_measures(scope, rows, design)
    points_by_layer = _compute_points(scope, rows, design)
    layers, positions = _compare_layers(scope, points_by_layer, design, measures)
    table = scope.get_work_table(rows).assign(
        group=np.where(is_b, sides[1].name, sides[0].name), position=positions, example=None
    )
    example_rows = []
    for kind, indices in _choose_examples(
        works, points_by_layer[COMBINED_LAYER], positions, design
    ):
        table.loc[rows[indices], "example"] = kind
        example_rows += rows[indices].tolist()

    names = [side.name for side in sides]
    captions = [_describe_side(scope, side) for side in sides]
    years = [scope.works["year"][side.rows].dropna().to_numpy(int) for side in sides]
    notes = [overlap_note, describe_date_mismatch(names, years)]
    summary = summarize_comparison(
        sides, captions, design.unit_kinds, scores, layers, measures, notes
    )
    examples = table.loc[example_rows]
    return Comparison(names, captions, summary, scores, layers, measures, table, examples)


def _describe_side(scope: StudyScope, side: Side) -> str:
    """Describe the numbers of works and artists of `side`, and its years."""
    works = scope.works.loc[side.rows]
    text = format_count(len(works), "work")
    if (artist_count := works["artists"].explode().nunique()) > 1:
        text += f" by {artist_count:,} artists"
    if len(years := works["year"].dropna()):
        text += f", {format_years(years.min(), years.max())}"
    return text


def _tabulate_means(estimates: Sequence[Estimate]) -> dict[str, float]:
    """Return `_MEAN_COLUMNS` for the result of `Design.compare_means`."""
    numbers = (
        number
        for estimate in estimates
        for number in (estimate.value, *estimate.compute_interval())
    )
    return dict(zip(_MEAN_COLUMNS, numbers, strict=True))


def _compare_scores(scope: StudyScope, rows: IntArray, design: Design) -> pd.DataFrame:
    """Compare each stored score that either side has."""
    names = list_stored_scores(scope.analysis.state.score_version)
    stored_scores = scope.analysis.read_properties(*names).loc[rows]
    records = []
    for name in names:
        values = stored_scores[name].astype("Float64").to_numpy(float, na_value=np.nan)
        counts = np.bincount(design.is_b[np.isfinite(values)], minlength=2)
        if counts.any():
            work_counts = {"works_a": counts[0], "works_b": counts[1]}
            means = _tabulate_means(design.compare_means(values))
            records.append({"score": name} | means | work_counts)
    return pd.DataFrame(records, columns=["score", *_MEAN_COLUMNS, "works_a", "works_b"])


def _compare_measures(scope: StudyScope, rows: IntArray, design: Design) -> pd.DataFrame:
    """Compare each plain measure, largest `effect` first."""
    from vasari.analytics.studies.comparison import find_significant
    from vasari.analytics.studies.layer_measures import list_layer_measures

    feature_names = scope.list_features(COMPRESSION_LAYER)["feature"].tolist()
    measures = list_layer_measures(feature_names.index("compress_gif_x1"))
    layer_names = {measure.layer for measure in measures}
    vectors = {name: scope.analysis.vectors[name][rows] for name in layer_names}
    weights, records, differences = design.compute_weights(), [], []
    for measure in measures:
        values = measure.compute(vectors[measure.layer]).astype(float)
        a, b, difference = design.compare_means(values)
        deviation = np.sqrt(weights @ (values - np.where(design.is_b, b.value, a.value)) ** 2 / 2)
        differences.append(difference)
        records.append(
            {
                "measure": measure.name,
                "layer": measure.layer,
                **_tabulate_means([a, b, difference]),
                "effect": difference.value / deviation if deviation > 1e-9 else np.nan,
                "a_has": measure.higher if difference.value > 0 else measure.lower,
            }
        )
    table = pd.DataFrame(records)
    table["a_has"] = table["a_has"].where(
        find_significant(differences, 0) & table["effect"].notna()
    )
    return table.sort_values("effect", key=abs, ascending=False, kind="stable", ignore_index=True)


def _compute_points(scope: StudyScope, rows: IntArray, design: Design) -> dict[str, FloatArray]:
    """Compute the points of `rows` in every layer."""
    from vasari.analytics.scaling import concatenate_layers

    analysis, points_by_layer = scope.analysis, dict[str, FloatArray]()
    is_about_artists = set(design.unit_kinds) != {"artist"}

    def compute_layer(name: str) -> FloatArray:
        if name not in points_by_layer:
            layer = analysis.layers[name]
            if layer.members:
                members = list(map(compute_layer, layer.members))
                points_by_layer[name] = concatenate_layers(members, layer.member_weights)
            elif layer.kind == VISION_LAYER and is_about_artists:
                points_by_layer[name] = _compute_unfitted_vision_points(scope, rows)
            else:
                points_by_layer[name] = analysis.compute_layer_points(name)[rows]
        return points_by_layer[name]

    compute_layer(COMBINED_LAYER)
    return points_by_layer


def _compute_unfitted_vision_points(scope: StudyScope, rows: IntArray) -> FloatArray:
    """Reduce the model's own vectors to principal axes, and scale them to unit length.

    The vision layer's axes were fitted to separate the collection's artists, so on them a held-out
    work would already be near its artist's other works.
    """
    from vasari.analytics.scaling import normalize_rows
    from vasari.analytics.vision_space import fit_principal_axes, normalize_parts

    graph = scope.session.graph
    if (model := read_model(graph)) is None:
        return scope.analysis.compute_layer_points(VISION_LAYER)[rows]
    vectors = read_vision_vectors(graph, model, scope.works["id"][rows].tolist())
    vectors = normalize_parts(vectors, vectors.mean(axis=0))
    sample = vectors[:: len(vectors) // _MAX_VISION_SAMPLE_SIZE + 1]
    axes = fit_principal_axes(sample - sample.mean(axis=0), _VISION_AXIS_COUNT)
    return normalize_rows(vectors @ axes)


def _compare_layers(
    scope: StudyScope,
    points_by_layer: dict[str, FloatArray],
    design: Design,
    measures: pd.DataFrame,
) -> tuple[pd.DataFrame, FloatArray]:
    """Test each base layer after the combined one, and return the positions in the latter too."""
    from vasari.analytics.studies.comparison import (
        compute_positions,
        estimate_accuracy,
        find_significant,
    )

    stored_layers = scope.analysis.layers
    base_names = sorted(name for name in points_by_layer if not stored_layers[name].members)
    names = [COMBINED_LAYER, *base_names]
    positions = {name: compute_positions(points_by_layer[name], design) for name in names}
    phrases = measures.dropna(subset="a_has").groupby("layer")["a_has"].agg(list)
    accuracies = [estimate_accuracy(positions[name], design) for name in names]
    is_significant = [True, *find_significant(accuracies[1:], 0.5)]  # The first is a single test.
    records = []
    for name, accuracy, is_clear in zip(names, accuracies, is_significant, strict=True):
        low, high = np.clip(accuracy.compute_interval(), 0, 1)
        records.append(
            {
                "layer": name,
                "meaning": get_layer_label(name, stored_layers[name].kind),
                "accuracy": accuracy.value,
                "low": low,
                "high": high,
                "separates": bool(is_clear and low > 0.5),
                "a_has": ", ".join(phrases.get(name, [])[:_MAX_PHRASES]) or None,
            }
        )
    records[1:] = sorted(records[1:], key=lambda record: -record["accuracy"])
    return pd.DataFrame(records), positions[COMBINED_LAYER]


def _choose_examples(
    works: pd.DataFrame, points: FloatArray, positions: FloatArray, design: Design
) -> Iterator[tuple[str, IntArray]]:
    """Yield the kind and the indices of each side's typical works, and of its borderline works.

    Typical works are nearest to their side's mean, among the half that is least like the other
    side. Borderline works are those most like the other side.
    """
    weights = design.compute_weights()
    is_flagged = works["flags"].map(len).to_numpy() > 0
    for is_side, sign in ((~design.is_b, -1), (design.is_b, 1)):
        indices = np.flatnonzero(is_side)
        margins = sign * positions[indices]
        distances = np.linalg.norm(points[indices] - weights[indices] @ points[indices], axis=1)
        is_inner = margins >= np.median(margins)
        inner, outer = indices[is_inner], indices[~is_inner]
        by_distance = inner[np.lexsort((distances[is_inner], is_flagged[inner]))]
        yield "typical", _vary_units(by_distance, design.units, _TYPICAL_COUNT)
        by_margin = outer[np.lexsort((margins[~is_inner], is_flagged[outer]))]
        yield "borderline", by_margin[:_BORDERLINE_COUNT]


def _vary_units(indices: IntArray, units: IntArray, count: int) -> IntArray:
    """Take the first `count` of `indices`, with a unit's second only after every unit's first."""
    repeat_numbers = pd.Series(indices).groupby(units[indices]).cumcount()
    return indices[np.argsort(repeat_numbers.to_numpy(), kind="stable")[:count]]
