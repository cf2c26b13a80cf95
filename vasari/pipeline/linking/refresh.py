"""Update the links after the collection has changed."""

from vasari.graph.links import has_records
from vasari.pipeline.linking.state import LinkState
from vasari.session.session import Session


def refresh_links(session: Session) -> None:
    """Match the stored records again, after works have been added, edited or removed."""
    with session.lock_for_writing() as graph:
        if has_records(graph):
            LinkState(graph).save_changes()
