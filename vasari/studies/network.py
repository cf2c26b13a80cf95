"""The `network` study: a layer's implication network, laid out by year."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.analytics.style_scores import unify_style_spellings
from vasari.errors import VasariError
from vasari.records.analysis import Network
from vasari.records.arrays import IntArray
from vasari.records.lift import format_lift
from vasari.registry.scores import RAW_SUFFIX
from vasari.session.filters import FilterOptions
from vasari.session.lookup import describe_work
from vasari.session.sampling import check_seed, sample_rows
from vasari.session.session import Session
from vasari.studies.network_groups import GroupNetwork, build_group_network
from vasari.studies.result import Study
from vasari.studies.scope import StudyScope
from vasari.text import format_count, format_list

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_BETAS = 5
_MAX_PLOTTED_WORKS = 300  # With more, single edges cannot be told apart.
_MARKED_WORK_COUNT = 40
_MAX_EDGES_PER_SIGN = 400
_HIGHLIGHT_COUNT = 8


def run_network_study(
    session: Session,
    filters: FilterOptions,
    *,
    layer: str,
    beta: float | Sequence[float],
    raw: bool,
    colour: str | None,
    seed: int,
) -> Study:
    """Score the stored network of `layer` at each `beta`, and draw the selected works."""
    from vasari.analytics.creativity import compute_creativity_scores

    check_seed(seed)
    betas = _parse_betas(beta)
    scope = StudyScope(session, filters)
    analysis, rows = scope.analysis, scope.select_dated_rows(3)
    layer = analysis.resolve_layer_name(layer)
    network, score_column = analysis.networks[layer], "score_raw" if raw else "score"
    named_betas = {f"beta_{index}": value for index, value in enumerate(betas)}
    scores = compute_creativity_scores(
        network,
        analysis.timeline,
        named_betas,
        alpha=analysis.state.settings.alpha,
        smoothing=analysis.credit_smoothing,
    )
    rankings = {
        value: scope.get_work_table(rows)
        .assign(
            beta=value,
            score=analysis.region_discount.apply(scores[name].to_numpy(), [layer])[rows],
            score_raw=scores[name + RAW_SUFFIX].to_numpy()[rows],
        )
        .sort_values(score_column, ascending=False, kind="stable")
        for name, value in named_betas.items()
    }

    scores_by_beta = {value: ranking[score_column] for value, ranking in rankings.items()}
    labels = scope.read_labels(colour)
    if labels.name == "style":
        labels = unify_style_spellings(labels).rename("style")
    title = scope.format_title(f"The network of echoes in {scope.get_layer_label(layer)}")
    top_rows = np.ravel([ranking.index[:_HIGHLIGHT_COUNT] for ranking in rankings.values()])
    details = {}
    if len(rows) > _MAX_PLOTTED_WORKS and labels[rows].nunique() > 1:
        groups = build_group_network(network, analysis.timeline, labels[rows], top_rows)
        edges, details["flows"] = _select_strongest_edges(network, rows), groups.name_flows()
        figure = _plot_groups(scope, groups, scores_by_beta, raw=raw, seed=seed, title=title)
        figure_sentence = _describe_flows(details["flows"], labels.name)
    else:
        plotted_rows = np.union1d(sample_rows(rows, _MAX_PLOTTED_WORKS, seed), top_rows)
        edges = _select_strongest_edges(network, plotted_rows)
        figure = _plot_works(
            scope, layer, labels[plotted_rows], edges, scores_by_beta, raw=raw, title=title
        )
        figure_sentence = (
            f"The figure has {len(plotted_rows):,} of the works and {len(edges):,} of their "
            "strongest edges."
        )

    edge_count = int(np.isin([network.earlier, network.later], rows).all(0).sum())
    sentences = [
        f"The {layer} layer joins {format_count(len(rows), 'work')} by "
        f"{format_count(edge_count, 'edge')}.",
        figure_sentence,
        *(
            f"With beta {value:g}, the highest score is that of {describe_work(ranking.iloc[0])}."
            for value, ranking in rankings.items()
        ),
    ]
    work_ids = scope.works["id"].to_numpy()
    edges = edges.assign(earlier=work_ids[edges["earlier"]], later=work_ids[edges["later"]])
    highlights = pd.concat(ranking.head(_HIGHLIGHT_COUNT) for ranking in rankings.values())
    highlights = highlights.drop(columns="file")
    table = pd.concat(rankings.values(), ignore_index=True)
    return Study(
        "network", figure, table, " ".join(sentences), highlights, {"edges": edges} | details
    )


def _plot_works(
    scope: StudyScope,
    layer: str,
    labels: pd.Series,
    edges: pd.DataFrame,
    scores_by_beta: Mapping[float, pd.Series],
    *,
    raw: bool,
    title: str,
) -> Figure:
    """Draw the works at the rows ``labels.index`` with their `edges`."""
    from vasari.analytics.studies.pca import compute_principal_components
    from vasari.figures.network import plot_network

    rows = labels.index.to_numpy()
    points = scope.analysis.compute_layer_points(layer)[rows]
    nodes = scope.add_thumbnails(scope.get_work_table(rows)).assign(
        time=scope.analysis.timeline.time[rows],
        height=compute_principal_components(points, 1).scores[:, 0],
        label=labels,
    )
    plotted_scores = {beta: scores[rows] for beta, scores in scores_by_beta.items()}
    return plot_network(nodes, edges, plotted_scores, raw=raw, title=title)


def _plot_groups(
    scope: StudyScope,
    network: GroupNetwork,
    scores_by_beta: Mapping[float, pd.Series],
    *,
    raw: bool,
    seed: int,
    title: str,
) -> Figure:
    """Draw a row for each group of `network`. `scores_by_beta` are sorted, highest first."""
    from vasari.figures.group_network import plot_group_network

    top_scores = {beta: scores.head(_MARKED_WORK_COUNT) for beta, scores in scores_by_beta.items()}
    rows = np.union1d(network.sample_works(seed), [scores.index for scores in top_scores.values()])
    nodes = scope.add_thumbnails(scope.get_work_table(rows)).assign(
        time=scope.analysis.timeline.time[rows],
        row=network.positions,
        jitter=np.random.default_rng(seed).uniform(-1, 1, len(rows)),
    )
    flows = network.flows[network.flows["drawn"]]
    return plot_group_network(nodes, network.groups, flows, top_scores, raw=raw, title=title)


def _describe_flows(flows: pd.DataFrame, column: object) -> str:
    """Say what the figure of groups shows, and name the firmest of the named `flows`."""
    drawn = flows[flows["drawn"]]
    introduction = f"The figure groups them by {column}"
    if drawn.empty:
        return f"{introduction}. No group echoes another more than by chance."
    examples = format_list(
        f"{flow.later} echoes {flow.earlier} {format_lift(flow.lift)} times"
        for flow in drawn.head(3).itertuples()
    )
    return (
        f"{introduction}, and joins {format_count(len(drawn), 'pair')} of groups: {examples} as "
        "often as their sizes and dates would give."
    )


def _parse_betas(beta: float | Sequence[float]) -> list[float]:
    """Return the distinct values of `beta` in their order, after validating them."""
    betas = list(dict.fromkeys(np.atleast_1d(beta).astype(float).tolist()))
    if not 1 <= len(betas) <= _MAX_BETAS:
        raise VasariError(f"`beta` must have 1 to {_MAX_BETAS} values, got {len(betas)}.")
    for value in betas:
        if not 0 <= value <= 1:
            raise VasariError(f"`beta` must be between 0 and 1, got {value:g}.")
    return betas


def _select_strongest_edges(network: Network, rows: IntArray) -> pd.DataFrame:
    """Return each work's strongest echo and departure among `rows`, capped for each sign."""
    edges = pd.DataFrame(
        {
            "earlier": network.earlier,
            "later": network.later,
            "similarity": network.similarity,
            "implication": network.implication,
        }
    )
    edges = edges[edges["earlier"].isin(rows) & edges["later"].isin(rows)]
    edges = edges.sort_values("implication", key=np.abs, ascending=False, kind="stable")
    echoes, departures = edges[edges["implication"] > 0], edges[edges["implication"] < 0]
    return pd.concat(
        [part.drop_duplicates("later").head(_MAX_EDGES_PER_SIGN) for part in (echoes, departures)],
        ignore_index=True,
    )
