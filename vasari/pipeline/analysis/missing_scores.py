"""The reasons why a work, or a whole stored analysis, lacks a score."""

import pkgutil
from collections.abc import Callable

from vasari.analytics.timeline import Timeline
from vasari.errors import NotAnalysed
from vasari.records.analysis import AnalysisState
from vasari.registry.scores import SCORES, list_stored_scores
from vasari.session.stored_analysis import StoredAnalysis

_OUTDATED_REASON = "the analysis is from a version without this score. Run `analyze()` to add it"


def require_stored_score(state: AnalysisState, score: str) -> None:
    """Raise `NotAnalysed` if the analysis that `state` describes did not compute `score`."""
    if score not in list_stored_scores(state.score_version):
        raise NotAnalysed(f"No work has a {score} score: {_OUTDATED_REASON}.")


def list_missing_reasons(timeline: Timeline, score: str) -> list[str | None]:
    """Return why each work of `timeline` has no `score`. None means that no reason is known."""
    function_name = SCORES[score].reason_function
    if function_name is None:
        return [None] * len(timeline)
    function: Callable[[Timeline], list[str | None]] = pkgutil.resolve_name(function_name)
    return function(timeline)


def explain_missing_scores(analysis: StoredAnalysis, work_id: str) -> dict[str, str]:
    """Return, for each score that the scored work `work_id` lacks, a clause that says why."""
    stored_names = list_stored_scores(analysis.state.score_version)
    work_index = analysis.ids.index(work_id)
    reasons = {}
    for name in SCORES:
        if name not in stored_names:
            reasons[name] = _OUTDATED_REASON
        elif reason := list_missing_reasons(analysis.timeline, name)[work_index]:
            reasons[name] = reason
    return reasons
