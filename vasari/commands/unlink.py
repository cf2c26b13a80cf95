"""The `unlink` command: remove a linked source."""

from pathlib import Path

from vasari.errors import NotFound
from vasari.graph.links import write_external_links
from vasari.pipeline.linking.decisions import apply_workspace_decisions
from vasari.pipeline.linking.report import LinkReport, save_and_report
from vasari.pipeline.linking.result_tables import build_sources_table
from vasari.pipeline.linking.state import LinkState
from vasari.pipeline.linking.table_sources import find_table_source
from vasari.session.session import Session


def unlink_source(session: Session, source: str) -> LinkReport:
    """Remove the records and holdings of `source`, and what they added.

    The decisions on them are suspended, and hold again if the source is linked again.

    See `vasari.Workspace.unlink`.

    Raises
    ------
    NotFound
        If `source` is not linked.
    """
    with session.lock_for_writing() as graph:
        state = LinkState(graph)
        linked_sources = list(build_sources_table(state, state.compute_result())["source"])
        source_name = _resolve_source_name(state, source, linked_sources)
        apply_workspace_decisions(state, session.directory)
        state.remove_source(source_name)
        write_external_links(graph, source_name, [])
        return save_and_report(session, state)


def _resolve_source_name(state: LinkState, source: str, linked_sources: list[str]) -> str:
    """Return the item of `linked_sources` that `source` names, ignoring case, or is the path of.

    A file name alone identifies only a table whose path is not stored, as in version 0.1.0.
    """
    if source in linked_sources:
        return source
    names = {name.casefold(): name for name in linked_sources}
    if name := names.get(source.casefold()) or find_table_source(state, Path(source).expanduser()):
        return name
    name = names.get(Path(source).name.removesuffix(".gz").casefold())
    if name and name not in state.table_paths:
        return name
    hint = (
        f"The linked sources are: {', '.join(linked_sources)}."
        if linked_sources
        else "The workspace has no linked sources."
    )
    raise NotFound(f"No source called {source} is linked. {hint}")
