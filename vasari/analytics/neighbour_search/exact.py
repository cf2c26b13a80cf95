"""The choice between the two exact searches."""

from vasari.analytics.neighbour_search.full_scan import search_by_full_scan
from vasari.analytics.neighbour_search.problem import Neighbours, SearchProblem
from vasari.analytics.neighbour_search.pruned import is_worth_pruning, search_with_pruning


def search_exactly(problem: SearchProblem) -> Neighbours:
    """Solve `problem` with the exact algorithm that is faster at its size."""
    if is_worth_pruning(problem):
        return search_with_pruning(problem)
    return search_by_full_scan(problem)
