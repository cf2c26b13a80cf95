"""Apply the user's review decisions to a `LinkState`."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from vasari.ingest.museums.review_decisions import read_decisions
from vasari.pipeline.linking.review_files import ReviewFile
from vasari.pipeline.linking.state import LinkState
from vasari.records.links import CandidatePair, ReviewAnswer

logger = logging.getLogger(__name__)


def apply_decisions(
    state: LinkState, decisions: Mapping[CandidatePair, ReviewAnswer], path: Path
) -> None:
    """Apply `decisions`, read from `path`, to `state`."""
    stale_count = 0
    for pair, answer in decisions.items():
        if state.has_pair(pair):
            state.apply_answer(pair, answer)
        else:
            stale_count += 1
    if stale_count:
        logger.warning(
            "Ignored %d decisions in %s: the work or artist is no longer in the workspace, or the "
            "record's source is not linked.",
            stale_count,
            path,
        )


def apply_workspace_decisions(
    state: LinkState, workspace_directory: Path, excluded_paths: Iterable[Path] = ()
) -> None:
    """Apply the decisions in the workspace's review file, unless it is among `excluded_paths`.

    A pair on which `state` has an unsaved decision is left as it is.
    """
    path = ReviewFile(workspace_directory, "review").find_edited_path()
    if path and not any(map(path.samefile, excluded_paths)):
        changed_pairs = {
            (decision.target_ids[0], decision.record_key) for _, decision in state.ledger.changes
        }
        answers = read_decisions(path) or {}
        answers = {pair: answer for pair, answer in answers.items() if pair not in changed_pairs}
        apply_decisions(state, answers, path)
