"""The sentences with which `explain` and `show` report the user's decisions."""

from vasari.graph.connection import Graph
from vasari.graph.decisions import read_active_decisions
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.records.decisions import format_justification


def describe_work_decisions(graph: Graph, work_id: str) -> dict[str, str]:
    """Justify the decided values of a work, under `date_decision` and `artist_decision`."""
    return {
        f"{kind}_decision": f"decided by {format_justification(decision)}"
        for kind in ("date", "artist")
        for decision in read_active_decisions(graph, kind)
        if decision.subjects[0].id == work_id
    }


def describe_link_decisions(decisions: LinkDecisions, source_id: str, target_id: str) -> list[str]:
    """Say who confirmed or rejected the link between two nodes, and why, in either direction."""
    sentences = []
    for pair in ((source_id, target_id), (target_id, source_id)):
        if decision := decisions.find_decision(*pair):
            source, target = decision.subjects[0], decision.subjects[1]
            names = [
                f"“{end.description}”" if end.kind == "work" else end.label
                for end in (source, target)
            ]
            is_inherited = pair != (source.scored_id, target.scored_id)
            sentence = (
                f"Your decision: the link from {names[0]} to {names[1]}"
                f"{', and so that between these works,' if is_inherited else ''} is "
                f"{'confirmed' if decision.is_yes else 'rejected'} by "
                f"{format_justification(decision)}"
            )
            sentences.append(sentence if sentence.endswith((".", "!", "?")) else f"{sentence}.")
    return sentences
