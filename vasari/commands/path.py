"""The `path` command: the strongest chains of influence between artists, works or styles."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vasari.analytics.influence.varied_paths import find_varied_paths
from vasari.errors import VasariError
from vasari.figures.output import PRINT_DPI, check_figure_path, save_figure
from vasari.file_output import OutputPolicy
from vasari.graph.analysis_inputs import read_artists
from vasari.graph.connection import Graph
from vasari.graph.influence import read_ancestry, read_artist_links, read_documented_links
from vasari.graph.style_links import read_all_work_links
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.influence.computed_links import load_influence_space, map_indices_to_ids
from vasari.pipeline.influence.endpoints import Endpoint
from vasari.pipeline.influence.link_tables import (
    add_artist_names,
    add_documented_column,
    add_work_details,
)
from vasari.pipeline.influence.path_constraints import PathConstraints
from vasari.records.path_types import PathLike
from vasari.registry.layers import COMBINED_LAYER
from vasari.session.filters import NO_FILTERS, FilterOptions, NameFilter, YearFilter, resolve_filter
from vasari.session.layer_names import resolve_base_layers, split_layer_names
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

_MAX_PATHS = 100
_DOCUMENTED_LINK_SCORE = 0.5  # Any constant below 1 makes shorter paths stronger.

logger = logging.getLogger(__name__)


def find_paths(
    session: Session,
    source: str,
    target: str,
    *,
    k: int = 3,
    layers: NameFilter = None,
    documented: bool = False,
    via: NameFilter = None,
    avoid: NameFilter = None,
    years: YearFilter = None,
    filters: FilterOptions = NO_FILTERS,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """List the steps of the `k` strongest chronological paths. See `vasari.Workspace.path`.

    If `source` and `target` are both artists, a path follows links between artists. Otherwise it
    follows links between works, and an artist or a style stands for any of its works.
    """
    if not 1 <= k <= _MAX_PATHS:
        raise VasariError(f"`k` must be between 1 and {_MAX_PATHS}, got {k}.")
    output_policy = OutputPolicy("path", overwrite)
    figure_path = check_figure_path(out, output_policy)
    graph = session.graph
    start, end = (Endpoint.resolve_with_styles(graph, name) for name in (source, target))
    if start.id == end.id:
        raise VasariError(f"Both ends are {start.name}. A path needs two different ones.")
    is_between_artists = start.kind == end.kind == "artist"
    work_filter = resolve_filter(graph, filters)
    constraints = PathConstraints.resolve(graph, start, end, via, avoid, years, work_filter)
    if documented:
        if layers or not is_between_artists:
            raise VasariError(
                "Documented links join artists, and belong to no layer. With `documented=True`, "
                "name two artists and leave out `layers`."
            )
        steps = _find_documented_paths(graph, start, end, k, constraints)
    elif is_between_artists:
        steps = _find_artist_paths(StoredAnalysis(session), start, end, k, layers, constraints)
    else:
        steps = _find_work_paths(StoredAnalysis(session), start, end, k, layers, constraints)
    if steps.empty:
        logger.info(
            "There is no %spath from %s to %s%s%s that runs forward in time.",
            "documented " if documented else "",
            start.name,
            end.name,
            constraints.description,
            f" in {' or '.join(split_layer_names(layers))}" if layers else "",
        )
    rows = add_artist_names(graph, steps) if is_between_artists else add_work_details(graph, steps)
    if figure_path and rows.empty:
        logger.warning("%s was not written, since there is no path to draw.", figure_path)
    elif figure_path:
        from vasari.pipeline.influence.lineage_figure import plot_path_steps  # Imports matplotlib.

        title = f"From {start.name} to {end.name}{constraints.description}"
        save_figure(
            plot_path_steps(session, rows, title), figure_path, output_policy, dpi=PRINT_DPI
        )
    return rows


def _find_artist_paths(
    analysis: StoredAnalysis,
    start: Endpoint,
    end: Endpoint,
    k: int,
    layers: NameFilter,
    constraints: PathConstraints,
) -> pd.DataFrame:
    """Follow the computed artist links, or only those that one of `layers` supports."""
    graph = analysis.graph
    for endpoint in (start, end):
        endpoint.read_scored_works(graph)  # Raises if the artist has none.
    decisions = LinkDecisions(graph)
    links = decisions.mark_confirmed(decisions.add_confirmed(read_artist_links(graph), "artist"))
    if layers:
        allowed_layers = set(resolve_base_layers(analysis, layers))
        links = links.loc[[not allowed_layers.isdisjoint(names) for names in links["layers"]]]
    steps = _search_by_id(links, [start.id], [end.id], k, constraints)
    steps = _add_path_summary(steps, steps.groupby("path")["works"].transform("sum", skipna=False))
    return add_documented_column(graph, steps)


def _find_documented_paths(
    graph: Graph, start: Endpoint, end: Endpoint, k: int, constraints: PathConstraints
) -> pd.DataFrame:
    """Follow INFLUENCED and TAUGHT, each dated from the later birth to the target's death."""
    links, artists = read_documented_links(graph), read_artists(graph).set_index("id")
    if links.empty:
        logger.info("No influences are documented here yet. Add a table with `link(FILE)`.")
    links = links[links["source"].isin(artists.index) & links["target"].isin(artists.index)]
    links = LinkDecisions(graph).drop_rejected(links)
    births = [links[side].map(artists["birth"]).astype(float) for side in ("source", "target")]
    links = links.assign(
        score=_DOCUMENTED_LINK_SCORE,
        year_from=np.fmax(*births),
        year_to=links["target"].map(artists["death"]),
    )
    steps = _search_by_id(links, [start.id], [end.id], k, constraints)
    return steps.drop(columns=["score", "strength", "year_from", "year_to"])


def _find_work_paths(
    analysis: StoredAnalysis,
    start: Endpoint,
    end: Endpoint,
    k: int,
    layers: NameFilter,
    constraints: PathConstraints,
) -> pd.DataFrame:
    """Follow the echoes in `layers`, or else the computed work links.

    Without `layers`, links that give fewer than `k` paths are followed by the paths over the echoes
    in the combined layer, and then in all layers. So no choice of `layers` finds more paths.
    """
    graph = analysis.graph
    sources, targets = (constraints.read_end_works(graph, endpoint) for endpoint in (start, end))
    style_works = [works.set_index("id") for works in (sources, targets) if "artist" in works]
    if style_works:
        constraints = replace(constraints, artist_by_end=pd.concat(style_works)["artist"].to_dict())
    if layers:
        layer_names = {analysis.resolve_layer_name(name) for name in split_layer_names(layers)}
        steps = _find_echo_paths(
            analysis, sources["id"], targets["id"], k, sorted(layer_names), constraints
        )
    else:
        first_year, decisions = int(sources["year"].min()), LinkDecisions(graph)
        if end.kind == "style":  # One scan is faster than a traversal from each of its works.
            last_year = int(targets["year"].max())
            links = read_all_work_links(graph, first_year, last_year, with_layers=True)
        else:
            confirmed_ids = [x for x, _ in decisions.list_pairs(is_confirmed=True, kind="work")]
            links = read_ancestry(graph, [*targets["id"], *confirmed_ids], first_year)
        links = decisions.add_confirmed(links, "work").assign(basis="links")
        steps = _search_by_id(
            decisions.mark_confirmed(links), sources["id"], targets["id"], k, constraints
        )
        is_chronological = sources["year"].min() <= targets["year"].max()
        for names in ([COMBINED_LAYER], list(analysis.layers)):
            if is_chronological and steps["path"].nunique() < k:
                echo_steps = _find_echo_paths(
                    analysis, sources["id"], targets["id"], k, names, constraints
                )
                steps = _append_new_paths(steps, echo_steps, k)
    return _add_path_summary(steps, steps.groupby("path")["step"].transform("size") + 1)


def _find_echo_paths(
    analysis: StoredAnalysis,
    source_ids: Sequence[str],
    target_ids: Sequence[str],
    k: int,
    layer_names: Sequence[str],
    constraints: PathConstraints,
) -> pd.DataFrame:
    """Follow the echoes in `layer_names`, with similarity as the score.

    A step's `lift` compares its two works as a whole, as that of a link does.
    """
    from vasari.analytics.influence.echo_links import collect_echo_links
    from vasari.analytics.influence.period_baseline import PeriodBaseline

    work_ids = pd.Index(analysis.ids)
    sources, targets = work_ids.get_indexer(source_ids), work_ids.get_indexer(target_ids)
    links = collect_echo_links(analysis.networks, layer_names, sources, targets)
    decisions = LinkDecisions(analysis.graph)
    links = decisions.drop_rejected(links, work_ids)
    steps = _search_by_index(links, work_ids, source_ids, target_ids, k, constraints)
    lifts = PeriodBaseline(analysis.timeline).compute_lifts(
        load_influence_space(analysis).points,
        steps["source"].to_numpy(),
        steps["target"].to_numpy(),
    )
    steps.insert(list(steps).index("layers"), "lift", lifts)
    layers = [[name] for name in steps["layers"]]
    steps = map_indices_to_ids(steps, work_ids).assign(layers=layers, basis="echoes")
    return decisions.mark_confirmed(steps)


def _append_new_paths(steps: pd.DataFrame, other_steps: pd.DataFrame, k: int) -> pd.DataFrame:
    """Append the paths in `other_steps` that `steps` lacks, up to a total of `k` paths."""
    paths: dict[tuple[str, ...], pd.DataFrame] = {}
    for _, path in (*steps.groupby("path"), *other_steps.groupby("path")):
        paths.setdefault((*path["source"], *path["target"]), path)
    numbered = [path.assign(path=number) for number, path in enumerate(paths.values(), 1)]
    return pd.concat(numbered[:k], ignore_index=True) if numbered else steps


def _add_path_summary(steps: pd.DataFrame, work_counts: pd.Series) -> pd.DataFrame:
    """Add `path_lift`, the lowest `lift` of each path, and `work_counts` as `path_works`.

    The product of the lifts would grow with every step, though a longer chain is less certain.
    """
    steps = steps.astype({"lift": float})
    path_lifts = steps.groupby("path")["lift"].transform("min", skipna=False)
    return steps.assign(path_lift=path_lifts, path_works=work_counts.astype("Int64"))


def _search_by_id(
    links: pd.DataFrame,
    source_ids: Sequence[str],
    target_ids: Sequence[str],
    k: int,
    constraints: PathConstraints,
) -> pd.DataFrame:
    """Run `_search_by_index` on `links` whose `source` and `target` are node ids."""
    node_ids = pd.Index(
        [*links["source"].tolist(), *links["target"].tolist(), *source_ids, *target_ids]
    ).unique()
    indexed_links = links.assign(
        **{side: node_ids.get_indexer(links[side]) for side in ("source", "target")}
    )
    steps = _search_by_index(indexed_links, node_ids, source_ids, target_ids, k, constraints)
    return map_indices_to_ids(steps, node_ids)


def _search_by_index(
    links: pd.DataFrame,
    node_ids: pd.Index,
    source_ids: Sequence[str],
    target_ids: Sequence[str],
    k: int,
    constraints: PathConstraints,
) -> pd.DataFrame:
    """Return the rows of `links` on the `k` strongest paths, with `path`, `step` and `strength`.

    The `source` and `target` of `links` are indices into `node_ids`. A link with a `decision` is
    confirmed, and counts as if its score were 1.
    """
    sources, targets, avoided, *waypoints = (
        np.flatnonzero(node_ids.isin(ids))
        for ids in (source_ids, target_ids, constraints.avoided_ids, *constraints.waypoints)
    )
    if constraints.selected_ids is not None:
        is_selected = node_ids.isin([*constraints.selected_ids, *source_ids, *target_ids])
        avoided = np.union1d(avoided, np.flatnonzero(~is_selected))
    if len(avoided):
        links = links[~links["source"].isin(avoided) & ~links["target"].isin(avoided)]
    artists = constraints.artist_by_end
    artist_by_node = dict(zip(node_ids.get_indexer(list(artists)), artists.values(), strict=True))
    weights = links["score"]
    if "decision" in links:
        weights = weights.mask(links["decision"].notna(), 1)
    paths = find_varied_paths(
        links.assign(score=weights), sources, targets, waypoints, k, artist_by_node
    )
    step_rows = [row for rows in paths for row in rows]
    steps = links.iloc[step_rows].reset_index(drop=True)
    steps.insert(0, "path", [number for number, rows in enumerate(paths, 1) for _ in rows])
    steps.insert(1, "step", steps.groupby("path").cumcount() + 1)
    step_weights = weights.iloc[step_rows].reset_index(drop=True).astype(float)
    strength = step_weights.groupby(steps["path"]).transform("prod")
    steps.insert(list(steps).index("score") + 1, "strength", strength)
    return steps
