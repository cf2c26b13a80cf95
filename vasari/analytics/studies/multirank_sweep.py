"""MultiRank over a range of gamma, in the four settings of s and a (Gutiérrez and Pinto 2021)."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from operator import add

from threadpoolctl import threadpool_limits

from vasari.analytics.creativity import build_credit_matrices
from vasari.analytics.multirank import MultiRankResult, MultiRankSetting, MultiRankSolver
from vasari.records.analysis import Network

GAMMAS = (0.1, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
SWEEP_RUN_COUNT = 4 * len(GAMMAS)

type SweepResult = tuple[int, int, float, MultiRankResult | None]


def run_multirank_sweep(networks: Iterable[Network]) -> Iterator[SweepResult]:
    """Compute MultiRank on `networks` for every combination of s, a and `GAMMAS`.

    With a = 0, each layer is normalized to a total weight of 1, as for the stored score. With a = 1
    it is not, because that setting rewards a layer's total weight.

    Yields
    ------
    s, a : int
    gamma : float
    result : MultiRankResult or None
        None if the iteration did not converge.
    """
    solver = MultiRankSolver([add(*build_credit_matrices(network)) for network in networks])
    batches = [
        [MultiRankSetting(s, a, gamma, normalize=not a) for s, gamma in product((1, -1), GAMMAS)]
        for a in (0, 1)
    ]
    solve_batch = partial(solver.solve, tol=1e-8, max_iter=500, accelerate=True)
    # Sparse products release the GIL. Each thread's dense products are too small for BLAS threads.
    with threadpool_limits(1), ThreadPoolExecutor(os.process_cpu_count()) as executor:
        for settings, results in zip(batches, executor.map(solve_batch, batches), strict=True):
            for (s, a, gamma, _), result in zip(settings, results, strict=True):
                yield s, a, gamma, result
