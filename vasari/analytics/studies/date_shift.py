"""The time machine experiment of Elgammal and Saleh (2015): rescore works with other dates."""

from dataclasses import replace

import numpy as np

from vasari.analytics.networks import extract_subnetwork, update_network
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray, IntArray


def redate_timeline(timeline: Timeline, work_indices: IntArray, year: int) -> Timeline:
    """Return a copy of `timeline` in which the works at `work_indices` are dated `year`."""
    start, end, time = timeline.start.copy(), timeline.end.copy(), timeline.time.copy()
    start[work_indices], end[work_indices], time[work_indices] = year, year + 0.9999, year + 0.5
    return replace(timeline, start=start, end=end, time=time)


def redate_network(
    network: Network,
    points: FloatArray,
    new_timeline: Timeline,
    work_indices: IntArray,
    settings: AnalysisSettings,
    diameter: float,
) -> Network:
    """Update `network` after the works at `work_indices` were redated in `new_timeline`.

    The result equals ``build_implication_network(points, new_timeline, settings,
    diameter=diameter)``, but only the affected works are searched again.
    """
    all_indices = np.arange(network.size)
    unchanged = network.reindex(
        np.where(np.isin(all_indices, work_indices), -1, all_indices), network.size
    )
    updated = update_network(
        unchanged, points, new_timeline, settings, changed_indices=work_indices, diameter=diameter
    )
    return extract_subnetwork(updated, new_timeline, all_indices, rebalance=True)
