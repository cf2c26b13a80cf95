"""MultiRank: mutually dependent centralities of the nodes and the layers of a multiplex.

References
----------
Rahmede, Iacovacci, Arenas and Bianconi (2018), "Centralities of nodes and influences of layers in
large multiplex networks", Journal of Complex Networks 6(5), arXiv:1703.05833.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from vasari.analytics.anderson import AndersonAccelerator
from vasari.analytics.creativity import build_credit_matrices
from vasari.records.analysis import Network
from vasari.records.arrays import FloatArray

# A high gamma can have several fixed points. Plain iterations choose one, down to this L1 change.
_MAX_ACCELERATED_CHANGE = 0.01


@dataclass(frozen=True)
class MultiRankResult:
    """Centralities of nodes and layers. Each array sums to 1, unless every layer is empty.

    Attributes
    ----------
    nodes : ndarray of shape (nodes,)
        0 for a node without edges.
    layers : ndarray of shape (layers,)
        0 for an empty layer.
    """

    nodes: FloatArray
    layers: FloatArray


def build_credit_layer(network: Network) -> sparse.csr_array:
    """Convert `network` to an adjacency matrix for `compute_multirank`, with total weight 1.

    Element ``[j, i]`` is the influence or originality credit that work j passes to work i.
    """
    influence, originality = build_credit_matrices(network)
    credit = influence + originality
    return credit / (credit.sum() or 1)


def compute_multirank(
    layers: Sequence[sparse.csr_array],
    *,
    s: int = 1,
    a: int = 0,
    gamma: float = 1.0,
    damping: float = 0.85,
    tol: float = 1e-12,
    max_iter: int = 2000,
) -> MultiRankResult:
    """Compute the centralities of nodes and layers by fixed-point iteration.

    Parameters
    ----------
    layers : sequence of csr_array of shape (nodes, nodes)
        ``layers[l][j, i]`` is the weight of the edge from j to i in layer l.
    s : {1, -1}
        1 favours layers with many central nodes; -1 favours elite layers, with few.
    a : {0, 1}
        1 rewards a layer for its total weight; 0 does not.
    gamma : float
        Below 1, nodes of low centrality count for more in a layer's centrality; above 1, for less.
    damping : float
        Probability that the random walk follows an edge.
    tol : float
        Convergence threshold on the L1 change of all centralities.
    max_iter : int
        Maximum number of iterations.

    Returns
    -------
    MultiRankResult

    Raises
    ------
    ArithmeticError
        If the centralities do not converge within `max_iter` iterations.
    """
    [result] = MultiRankSolver(layers, damping=damping).solve(
        [MultiRankSetting(s, a, gamma)], tol=tol, max_iter=max_iter
    )
    if result is None:
        raise ArithmeticError(f"MultiRank did not converge to tol={tol} in {max_iter} iterations.")
    return result


class MultiRankSetting(NamedTuple):
    """Parameters of `compute_multirank`. `normalize` first scales each layer to a total of 1."""

    s: int
    a: int
    gamma: float
    normalize: bool = False


@dataclass
class _Iterate:
    """The centralities for one `setting` after some iterations. `weights` omits empty layers."""

    setting: MultiRankSetting
    ranks: FloatArray
    weights: FloatArray
    accelerator: AndersonAccelerator | None


class MultiRankSolver:
    """MultiRank of `layers` in any number of settings. See `compute_multirank` for the parameters.

    `solve` may be called from several threads.
    """

    def __init__(self, layers: Sequence[sparse.csr_array], *, damping: float = 0.85) -> None:
        totals = np.array([layer.sum() for layer in layers])
        self._is_nonempty, self._damping = totals != 0, damping
        self._totals = totals[self._is_nonempty]
        nonempty = list(compress(layers, self._is_nonempty))
        shape = len(nonempty), layers[0].shape[0]
        self._transposed = [layer.T for layer in nonempty]
        self._out_strength = np.reshape([layer.sum(axis=1) for layer in nonempty], shape)
        self._in_fraction = np.reshape([layer.sum(axis=0) for layer in nonempty], shape)
        self._in_fraction = self._in_fraction / self._totals[:, None]
        self._has_edges = (self._out_strength + self._in_fraction).any(axis=0)
        self._teleport = self._has_edges / max(self._has_edges.sum(), 1)

    def solve(
        self,
        settings: Sequence[MultiRankSetting],
        *,
        tol: float,
        max_iter: int,
        accelerate: bool = False,
    ) -> list[MultiRankResult | None]:
        """Iterate all `settings` together, so that each iteration reads every edge once.

        With `accelerate`, Anderson's method extrapolates once the iteration is near a fixed point,
        which about halves the number of iterations.

        Returns
        -------
        list of MultiRankResult or None
            One per setting. None if it did not converge to `tol` in `max_iter` iterations.
        """
        layer_count, node_count = self._out_strength.shape
        if not layer_count:
            return [self._build_result(self._teleport, np.zeros(0)) for _ in settings]
        active = {
            index: _Iterate(
                setting,
                self._teleport,
                np.full(layer_count, 1 / layer_count),
                AndersonAccelerator(node_count) if accelerate else None,
            )
            for index, setting in enumerate(settings)
        }
        results: list[MultiRankResult | None] = [None] * len(settings)
        for _ in range(max_iter):
            if not active:
                break
            inflows = self._compute_inflows(list(active.values()))
            for (index, iterate), inflow in zip(list(active.items()), inflows, strict=True):
                if self._update_iterate(iterate, inflow, tol):
                    results[index] = self._build_result(iterate.ranks, iterate.weights)
                    del active[index]
        return results

    def _compute_inflows(self, iterates: Sequence[_Iterate]) -> FloatArray:
        """Compute the rank that reaches each node along edges, with shape (iterates, nodes)."""
        factors = np.array(
            [state.weights / (self._totals if state.setting.normalize else 1) for state in iterates]
        )
        ranks = np.column_stack([iterate.ranks for iterate in iterates])
        strength = self._out_strength.T @ factors.T
        outflow = np.divide(ranks, strength, out=np.zeros_like(ranks), where=strength > 0)
        outflow *= self._damping
        inflow = np.zeros_like(ranks)
        for matrix, layer_factors in zip(self._transposed, factors.T, strict=True):
            product = matrix @ outflow
            product *= layer_factors
            inflow += product
        return np.ascontiguousarray(inflow.T)

    def _update_iterate(self, iterate: _Iterate, inflow: FloatArray, tol: float) -> bool:
        """Advance `iterate` in place, and return whether its L1 change is below `tol`."""
        ranks = inflow + self._teleport * (1 - inflow.sum())
        weights = self._compute_layer_weights(ranks, iterate.setting)
        rank_change = np.abs(ranks - iterate.ranks).sum()
        change = rank_change + np.abs(weights - iterate.weights).sum()
        if iterate.accelerator and rank_change and tol <= change < _MAX_ACCELERATED_CHANGE:
            extrapolated = iterate.accelerator.extrapolate(iterate.ranks, ranks)
            if (extrapolated[self._has_edges] > 0).all():
                ranks = extrapolated
                weights = self._compute_layer_weights(ranks, iterate.setting)
        iterate.ranks, iterate.weights = ranks, weights
        return bool(change < tol)

    def _compute_layer_weights(self, ranks: FloatArray, setting: MultiRankSetting) -> FloatArray:
        s, a, gamma, normalize = setting
        powers = np.power(ranks, s * gamma, out=np.zeros_like(ranks), where=self._has_edges)
        weights = (1 if normalize else self._totals**a) * (self._in_fraction @ powers) ** s
        return weights / weights.sum()

    def _build_result(self, ranks: FloatArray, weights: FloatArray) -> MultiRankResult:
        layer_ranks = np.zeros(len(self._is_nonempty))
        layer_ranks[self._is_nonempty] = weights
        return MultiRankResult(ranks, layer_ranks)


def compute_raw_multirank(result: MultiRankResult, *, damping: float = 0.85) -> FloatArray:
    """Multiply the node centralities of `result` by the number of nodes.

    The minimum is ``1 - damping``, so a work without edges scores like one that receives no credit.
    """
    return np.maximum(result.nodes * len(result.nodes), 1 - damping)
