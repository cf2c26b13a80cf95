"""`pyg`: convert the graph to PyTorch Geometric's HeteroData."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.lib.recfunctions import structured_to_unstructured

from vasari.graph.analysis_inputs import read_artists, read_compositions
from vasari.graph.learning import read_associations, read_contrasts, read_links
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import COMBINED_LAYER
from vasari.session.extras import require_learn_extra
from vasari.session.filters import NO_FILTERS, FilterOptions
from vasari.session.publication import find_hidden_ids
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from torch import Tensor
    from torch_geometric.data import HeteroData

_REGION_FEATURES = [
    *("area", "centre_x", "centre_y", "aspect_ratio", "major_axis", "minor_axis", "perimeter"),
    *("eccentricity", "solidity", "orientation", "lab"),
]
# (node type, relation, whether the edges have a score). Documented links have none.
_LINK_TYPES = (
    ("artwork", "may_have_influenced", True),
    ("artist", "may_have_influenced", True),
    ("artist", "learned_influence", True),
    ("artist", "influenced", False),
    ("artist", "taught", False),
)


def build_hetero_data(
    session: Session,
    *,
    layers: Sequence[str] | None = None,
    regions: bool = True,
    filters: FilterOptions = NO_FILTERS,
    include_excluded: bool = False,
) -> HeteroData:
    """Build the artwork, artist and region nodes, with one edge type per layer.

    It needs the `learn` extra.

    See `vasari.Workspace.pyg`.
    """
    require_learn_extra()
    analysis = StoredAnalysis(session, require_scores=False)
    hidden_ids = find_hidden_ids(
        session.graph, analysis, include_excluded=include_excluded, filters=filters
    )
    return convert_analysis(analysis, hidden_ids, layers=layers, regions=regions)


def convert_analysis(
    analysis: StoredAnalysis,
    hidden_ids: frozenset[str],
    *,
    layers: Sequence[str] | None = None,
    regions: bool = True,
) -> HeteroData:
    """Build the result of `build_hetero_data`, without the `hidden_ids` of `find_hidden_ids`."""
    require_learn_extra()
    if layers is None:
        layer_names = list(analysis.layers)
    else:
        requested_names = [layers] if isinstance(layers, str) else layers
        layer_names = [analysis.resolve_layer_name(name) for name in requested_names]
    from torch_geometric.data import HeteroData

    data = HeteroData()
    _, networks = analysis.omit_works(hidden_ids)
    # The scored works come first, so their indices are those of the networks.
    works = analysis.works[~analysis.works["id"].isin(hidden_ids)]
    _add_works(data, analysis, works)
    _add_artists(data, analysis, works, hidden_ids)
    for name in layer_names:
        network, edges = networks[name], data["artwork", f"similar_{name}", "artwork"]
        edges.edge_index = _to_long_tensor(np.array([network.earlier, network.later]))
        edges.edge_attr = _to_float_tensor(
            np.column_stack([network.similarity, network.implication])
        )
    for node_type, relation, has_score in _LINK_TYPES:
        links = read_links(analysis.graph, node_type.title(), relation.upper())
        _add_links(data, (node_type, relation, node_type), links, has_score=has_score)
    if regions:
        _add_regions(data, analysis, works)
    return data


def save_hetero_data(data: HeteroData, path: Path) -> None:
    """Write `data` to the new file `path`, for ``torch.load(path, weights_only=False)``."""
    import torch

    with path.open("xb") as file:
        torch.save(data, file)


def _add_works(data: HeteroData, analysis: StoredAnalysis, works: pd.DataFrame) -> None:
    """Add the artwork nodes. `y` is the index of a work's style in `data.styles`, or -1."""
    nodes = data["artwork"]
    nodes.x = _to_float_tensor(analysis.compute_layer_points(COMBINED_LAYER)[works.index])
    nodes.id, nodes.file = works["id"].tolist(), works["file"].tolist()
    nodes.year = _to_float_tensor(works["year"].to_numpy(float, na_value=np.nan))
    style_codes, styles = pd.factorize(works["style"], sort=True)
    nodes.y, data.styles = _to_long_tensor(style_codes), styles.tolist()


def _add_artists(
    data: HeteroData, analysis: StoredAnalysis, works: pd.DataFrame, hidden_ids: frozenset[str]
) -> None:
    """Add the artist nodes and their edges to works. `x` is the mean over an artist's works."""
    from torch_geometric.utils import scatter

    artists, nodes = read_artists(analysis.graph), data["artist"]
    artists = artists[~artists["id"].isin(hidden_ids)]
    nodes.id, nodes.name = artists["id"].tolist(), artists["name"].tolist()
    for key in ("birth", "death"):
        years = artists[key].astype("Float64").to_numpy(float, na_value=np.nan)
        nodes[key] = _to_float_tensor(years)
    authorship = works.explode("artists")
    authorship = authorship.rename(columns={"artists": "source", "id": "target"})
    _add_links(data, ("artist", "created", "artwork"), authorship)
    _add_links(data, ("artist", "associated_with", "artwork"), read_associations(analysis.graph))
    artist_indices, work_indices = data["created"].edge_index
    work_features = data["artwork"].x[work_indices]
    nodes.x = scatter(work_features, artist_indices, dim_size=len(artists), reduce="mean")


def _add_regions(data: HeteroData, analysis: StoredAnalysis, works: pd.DataFrame) -> None:
    """Add the region nodes, their edges from works, and their contrasts."""
    compositions = read_compositions(analysis.graph, works)
    regions = compositions.table
    data["region"].x = _to_float_tensor(structured_to_unstructured(regions[_REGION_FEATURES]))
    membership = np.array([compositions.work_indices, np.arange(len(regions))])
    data["artwork", "has_region", "region"].edge_index = _to_long_tensor(membership)
    region_pairs, relations = read_contrasts(
        analysis.graph, works["id"].tolist(), compositions.offsets
    )
    contrasts = data["region", "contrasts_with", "region"]
    contrasts.edge_index = _to_long_tensor(region_pairs)
    contrasts.edge_attr = _to_float_tensor(relations)


def _add_links(
    data: HeteroData,
    edge_type: tuple[str, str, str],
    links: pd.DataFrame,
    *,
    has_score: bool = False,
) -> None:
    """Add the `links` whose `source` and `target` ids are both nodes of `data` as `edge_type`."""
    source_type, _, target_type = edge_type
    sources = pd.Index(data[source_type].id).get_indexer(links["source"])
    targets = pd.Index(data[target_type].id).get_indexer(links["target"])
    edge_index = np.array([sources, targets])
    is_valid = (edge_index >= 0).all(axis=0)
    data[edge_type].edge_index = _to_long_tensor(edge_index[:, is_valid])
    if has_score:
        data[edge_type].edge_attr = _to_float_tensor(links[["score"]].to_numpy(float)[is_valid])


def _to_long_tensor(array: IntArray) -> Tensor:
    import torch

    return torch.from_numpy(np.array(array, dtype=np.int64, order="C"))


def _to_float_tensor(array: FloatArray) -> Tensor:
    import torch

    return torch.from_numpy(np.array(array, dtype=np.float32, order="C"))
