"""Creativity, originality and influence scores from an implication network.

References
----------
Elgammal and Saleh (2015), "Quantifying creativity in art networks", arXiv:1506.00711.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from vasari.analytics.timeline import Timeline
from vasari.records.analysis import Network
from vasari.records.arrays import FloatArray
from vasari.registry.scores import BETAS, CREDIT_SMOOTHING, RAW_SUFFIX


def build_credit_matrices(network: Network) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Split the edges of `network` into influence credit and originality credit.

    In both matrices, element ``[j, i]`` is the credit that work j passes to work i: the absolute
    implication of their edge.

    Returns
    -------
    influence : csr_array of shape (works, works)
        Echoes, directed from the later work to the earlier work that it echoes.
    originality : csr_array of shape (works, works)
        Departures, directed from the earlier work to the later work that departs from it.
    """
    shape, weights = (network.size, network.size), np.abs(network.implication)
    earlier, later = network.earlier, network.later
    is_echo, is_departure = network.echoes, network.implication < 0
    influence = weights[is_echo], (later[is_echo], earlier[is_echo])
    originality = weights[is_departure], (earlier[is_departure], later[is_departure])
    return sparse.csr_array(influence, shape), sparse.csr_array(originality, shape)


def compute_raw_creativity(
    network: Network,
    beta: float | FloatArray,
    *,
    alpha: float = 0.5,
    smoothing: float | FloatArray = 0,
    tol: float = 1e-12,
    max_iter: int = 5000,
) -> FloatArray:
    """Solve ``C = (1 - alpha) / N + alpha (beta O + (1 - beta) I) C`` by power iteration.

    O and I are the normalized originality and influence matrices. A work with no outgoing credit
    of one kind distributes that part of its score uniformly, like a dangling node in PageRank.

    Parameters
    ----------
    network : Network
        Implication network over N works.
    beta : float or ndarray of shape (betas,)
        From 0 (influence only) to 1 (originality only).
    alpha : float
        Fraction of the credit that follows the edges.
    smoothing : float or ndarray of shape (betas,)
        Added to each work's total outgoing credit before normalization, as a multiple of the mean
        total. The part that no edge receives is distributed uniformly. With the paper's value of 0,
        a work's only edge receives all its credit, however close to 0 the implication is.
    tol : float
        Convergence threshold on the mean absolute change of the scores.
    max_iter : int
        Maximum number of iterations.

    Returns
    -------
    ndarray of shape (works,), or (works, betas) if `beta` is an array
        N times the paper's C, so that the mean is 1 in a collection of any size.

    Raises
    ------
    ArithmeticError
        If the scores do not converge within `max_iter` iterations.
    """
    betas = np.atleast_1d(beta)
    terms = []
    for credit, weight in zip(build_credit_matrices(network), (1 - betas, betas), strict=True):
        out_strength = credit.sum(axis=1)[:, None]
        divisor = np.where(out_strength > 0, out_strength + smoothing * out_strength.mean(), 1)
        uniform_share = (1 - out_strength / divisor) / network.size
        terms.append((credit.T, weight / divisor, weight * uniform_share))
    scores = np.ones((network.size, len(betas)))
    for _ in range(max_iter):
        previous = scores
        inflow = sum(
            credit @ (scale * previous) + np.einsum("ij,ij->j", uniform_share, previous)
            for credit, scale, uniform_share in terms
        )
        scores = 1 - alpha + alpha * np.asarray(inflow)
        if np.abs(scores - previous).mean() < tol:
            return scores if np.ndim(beta) else scores[:, 0]
    raise ArithmeticError(f"Creativity did not converge to tol={tol} in {max_iter} iterations.")


def compute_creativity_scores(
    network: Network,
    timeline: Timeline,
    betas: Mapping[str, float] = BETAS,
    *,
    alpha: float = 0.5,
    smoothing: float = CREDIT_SMOOTHING,
) -> pd.DataFrame:
    """Compute a score for each name and value in `betas`, for the works of `network`.

    Returns
    -------
    DataFrame
        One row per work. The column ``{name}_raw`` is the paper's score. ``{name}`` is the result
        of `compute_raw_creativity` with `smoothing`, adjusted for date on `timeline`.
    """
    solutions = compute_raw_creativity(
        network,
        np.tile(list(betas.values()), 2),
        alpha=alpha,
        smoothing=np.repeat([0, smoothing], len(betas)),
    )
    columns: dict[str, FloatArray] = {}
    for name, raw, smoothed in zip(betas, *np.split(solutions.T, 2), strict=True):
        columns |= {name: timeline.adjust_scores(smoothed), name + RAW_SUFFIX: raw}
    return pd.DataFrame(columns)
