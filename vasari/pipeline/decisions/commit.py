"""Storage of the changes in a `DecisionLedger`, with their effects on the workspace."""

import logging

import pandas as pd

from vasari.errors import VasariError
from vasari.graph.analysis import read_state
from vasari.graph.decisions import read_decisions, write_decisions
from vasari.graph.works import prune_nodes
from vasari.pipeline.decisions.duplicates import find_contradiction
from vasari.pipeline.decisions.enforcement import enforce_decisions
from vasari.pipeline.decisions.ledger import DecisionLedger
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.decisions.rows import build_decision_table
from vasari.records.decision_rows import describe_question
from vasari.records.decisions import compute_statuses, select_active
from vasari.session.analysis_state import revalidate_analysis
from vasari.session.session import Session

logger = logging.getLogger(__name__)


def commit_changes(session: Session, ledger: DecisionLedger) -> pd.DataFrame:
    """Store and apply the changes in `ledger`. The caller holds the write lock.

    Returns
    -------
    DataFrame
        A row of `DECISION_COLUMNS` for each changed decision. Its `status` may be "undone".

    Raises
    ------
    VasariError
        If the decisions on duplicates contradict each other. Nothing is then changed.
    """
    graph, kinds = session.graph, {decision.kind for _, decision in ledger.changes}
    if "duplicate" in kinds:
        _check_duplicates(ledger)
    if "record" in kinds:
        _commit_with_records(session, ledger)
    elif kinds:
        write_decisions(graph, ledger.build_statements())
    for artist in ledger.new_artists.values():
        logger.info("%s was not an artist of this workspace, and is now.", artist.name)
    if kinds <= {"link", "record"}:
        LinkDecisions(graph).update_edges()
    elif enforce_decisions(graph):
        _refresh_after_work_changes(session)
    if any(action == "undone" for action, _ in ledger.changes):
        prune_nodes(graph)
    stored = {decision.id: decision for decision in read_decisions(graph)}
    statuses = compute_statuses(stored.values())
    changed = {decision.id: decision for _, decision in ledger.changes}
    return build_decision_table(
        (stored.get(key, decision), statuses.get(key, "undone"))
        for key, decision in changed.items()
    )


def _check_duplicates(ledger: DecisionLedger) -> None:
    decisions = select_active(
        decision for decision in ledger.list_all() if decision.kind == "duplicate"
    )
    if decision := find_contradiction(decisions):
        raise VasariError(
            f"The decisions would contradict each other, so nothing was changed: if "
            f"{describe_question(decision)} are duplicates, then so are two works that you say "
            "differ. `decisions(kind='duplicate')` lists them."
        )


def _commit_with_records(session: Session, ledger: DecisionLedger) -> None:
    """Store `ledger` together with the museum links, and write the review table again."""
    # Deferred: record linkage is slow to import.
    from vasari.pipeline.linking.decisions import apply_workspace_decisions
    from vasari.pipeline.linking.report import save_and_report
    from vasari.pipeline.linking.state import LinkState

    state = LinkState(session.graph, ledger)
    apply_workspace_decisions(state, session.directory)
    save_and_report(session, state)


def _refresh_after_work_changes(session: Session) -> None:
    from vasari.pipeline.linking.refresh import refresh_links

    refresh_links(session)
    revalidate_analysis(session.graph)
    state = read_state(session.graph)
    if state.is_complete and not state.is_current:
        logger.info("Run `analyze(update=True)` to bring the scores and links up to date.")
