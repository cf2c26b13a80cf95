"""`Workspace.py2neo`: a py2neo connection to the workspace's database."""

import logging
from typing import TYPE_CHECKING

from vasari.graph.analysis import read_state
from vasari.session.analysis_state import get_stale_reason
from vasari.session.session import Session

if TYPE_CHECKING:
    import py2neo

logger = logging.getLogger(__name__)


def connect_py2neo(session: Session) -> py2neo.Graph:
    """Return a py2neo `Graph` for the workspace's database, and warn if the scores are stale.

    The models `Artwork`, `Artist`, `Region` and `Layer` are in `vasari.graph.py2neo`. Keep the
    workspace open while using the graph: after it is closed, the embedded server may stop.

    Raises
    ------
    MissingExtra
        If the extra `vasari[py2neo]` is not installed.
    """
    from vasari.graph.py2neo import connect

    state = read_state(session.graph)
    if state.run_id and (reason := get_stale_reason(state)):
        logger.warning("The stored scores are not current. %s", reason)
    graph = connect(session.graph.address)
    graph.workspace = session  # keeps the server's lease alive in `vasari.open().py2neo()`
    return graph
