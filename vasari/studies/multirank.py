"""The `multirank` study: ranks of layers and works across MultiRank's parameters."""

from collections.abc import Iterator

import pandas as pd

from vasari.analytics.timeline import MIN_DATED_WORKS
from vasari.errors import TooLittleData
from vasari.progress import create_progress_bar
from vasari.records.analysis import Network
from vasari.records.arrays import IntArray
from vasari.session.filters import FilterOptions
from vasari.session.lookup import describe_work
from vasari.session.session import Session
from vasari.studies.rescoring import Rescorer
from vasari.studies.result import Study
from vasari.studies.scope import StudyScope
from vasari.text import format_count, format_list

_SETTING_COLUMNS = ["s", "a", "gamma"]
_MAX_LISTED_RANK = 50  # a table lists every item that reaches this rank in any setting
_HIGHLIGHT_COUNT = 8


def run_multirank_study(
    session: Session, filters: FilterOptions, *, until: int | None, raw: bool
) -> Study:
    """Rank the layers and the selected works up to the year `until`, for each (s, a, gamma)."""
    from vasari.analytics.multirank import compute_raw_multirank
    from vasari.analytics.studies.multirank_sweep import SWEEP_RUN_COUNT, run_multirank_sweep
    from vasari.figures.multirank import plot_multirank

    scope = StudyScope(session, filters)
    layer_names = scope.analysis.multiplex.base_layers
    rows = _select_rows(scope, until)
    networks = _iter_networks(scope, layer_names, rows)
    timeline, layer_weights, work_scores = scope.get_timeline(rows), {}, {}
    discount = scope.analysis.region_discount.take(rows)
    with create_progress_bar("Ranking", SWEEP_RUN_COUNT, "settings") as progress:
        for s, a, gamma, result in run_multirank_sweep(networks):
            if result:
                raw_scores = compute_raw_multirank(result)
                layer_weights[s, a, gamma] = result.layers
                z_scores = discount.apply(timeline.adjust_scores(raw_scores), layer_names)
                work_scores[s, a, gamma] = raw_scores if raw else z_scores
            progress.update()
    if not layer_weights:
        raise TooLittleData("MultiRank does not converge on these works in any setting.")

    layer_ranks = _rank_by_setting(
        pd.DataFrame(layer_weights, pd.Index(layer_names, name="layer")), "weight"
    )
    work_ranks = _rank_by_setting(
        pd.DataFrame(work_scores, pd.Index(rows, name="row")),
        "multirank_raw" if raw else "multirank",
    )
    top_works = scope.get_work_table(_select_top_items(work_ranks, "row").to_numpy())
    subject = "MultiRank against gamma" + (f", up to {until}" if until else "")
    figure = plot_multirank(
        layer_ranks,
        _select_top_items(layer_ranks, "layer"),
        work_ranks,
        scope.add_thumbnails(top_works),
        scope.format_title(subject),
    )

    sentences = [f"{len(rows):,} works in {len(layer_names)} layers."]
    for s, kind in ((1, "popular"), (-1, "elite")):
        if names := _select_top_items(layer_ranks[layer_ranks["s"] == s], "layer")[:4].tolist():
            sentences.append(f"The leading {kind} layers (s = {s}) are {format_list(names)}.")
    sentences.append(f"Over all settings, the leading work is {describe_work(top_works.iloc[0])}.")
    if failed_count := SWEEP_RUN_COUNT - len(layer_weights):
        sentences.append(
            f"The ranks did not converge in {format_count(failed_count, 'setting')}, left out."
        )
    highlights = layer_ranks[(layer_ranks["gamma"] == 1) & (layer_ranks["rank"] <= 3)]
    works = scope.get_work_table(rows).join(work_ranks.set_index("row"), how="inner")
    works = works.sort_values([*_SETTING_COLUMNS, "rank"], ignore_index=True)
    summary = " ".join(sentences)
    return Study("multirank", figure, layer_ranks, summary, highlights, {"works": works})


def _select_rows(scope: StudyScope, until: int | None) -> IntArray:
    """Return the selected dated rows up to the year `until`."""
    rows = scope.select_dated_rows(MIN_DATED_WORKS)
    if until is not None:
        rows = rows[scope.get_timeline(rows).time < until + 1]
    scope.get_timeline(rows).check_scorable()
    return rows


def _iter_networks(scope: StudyScope, layer_names: list[str], rows: IntArray) -> Iterator[Network]:
    """Yield each layer's network over `rows`.

    With filters the networks are rebuilt. Without, they are subgraphs of the stored ones.
    """
    get_network = (
        Rescorer(scope).build_network if scope.is_filtered else scope.analysis.get_subnetwork
    )
    with create_progress_bar("Building layers", len(layer_names), "layers") as progress:
        for layer in layer_names:
            yield get_network(layer, rows)
            progress.update()


def _rank_by_setting(scores: pd.DataFrame, value_column: str) -> pd.DataFrame:
    """Convert `scores`, with one column per setting, to one row per setting and top item."""
    ranks = scores.rank(ascending=False, method="first").astype(int)
    is_listed = ranks.min(axis=1) <= _MAX_LISTED_RANK
    table = pd.DataFrame(
        {value_column: scores[is_listed].unstack(), "rank": ranks[is_listed].unstack()}
    )
    table = table.rename_axis([*_SETTING_COLUMNS, scores.index.name]).reset_index()
    return table.sort_values([*_SETTING_COLUMNS, "rank"], ignore_index=True)


def _select_top_items(ranks: pd.DataFrame, key_column: str) -> pd.Index:
    """Return the values of `key_column` that have the highest mean reciprocal rank."""
    return (1 / ranks["rank"]).groupby(ranks[key_column]).mean().nlargest(_HIGHLIGHT_COUNT).index
