"""The echoes of implication networks, as a table of links for a path search."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from vasari.records.analysis import Network
from vasari.records.arrays import IntArray


def collect_echo_links(
    networks: Mapping[str, Network],
    layer_names: Sequence[str],
    sources: IntArray,
    targets: IntArray,
) -> pd.DataFrame:
    """Collect the echoes in `layer_names` that may lie on a path from `sources` to `targets`.

    Returns
    -------
    DataFrame
        One row per pair, with the work indices `source` (earlier) and `target` (later), and its
        similarity as `score`. A pair that is an echo in several layers keeps the highest
        similarity, and `layers` is the name of that layer.
    """
    tables = []
    for name in layer_names:
        network = networks[name]
        # Works are numbered by year, so a path stays within the indices of its endpoints.
        mask = (network.earlier >= sources.min()) & (network.later <= targets.max())
        mask &= network.echoes & (network.similarity > 0)
        endpoints = {"source": network.earlier[mask], "target": network.later[mask]}
        layer = pd.Series(name, range(mask.sum()), pd.CategoricalDtype(list(layer_names)))
        tables.append(
            pd.DataFrame(endpoints | {"score": network.similarity[mask], "layers": layer})
        )
    links = pd.concat(tables, ignore_index=True)
    keys = links["target"].to_numpy(np.int64) << 32 | links["source"].to_numpy(np.int64)
    order = np.argsort(keys, kind="stable")  # fast, because each network is already sorted
    is_first, scores = np.diff(keys[order], prepend=-1) > 0, links["score"].to_numpy()[order]
    groups = np.cumsum(is_first) - 1
    maxima = np.flatnonzero(scores == np.maximum.reduceat(scores, np.flatnonzero(is_first))[groups])
    return links.take(order[maxima[np.diff(groups[maxima], prepend=-1) > 0]])
