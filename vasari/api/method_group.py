"""The base class of the Python API's classes."""

from vasari.session.session import Session


class MethodGroup:
    """A group of methods that delegate to commands, on the open workspace `session`."""

    def __init__(self, session: Session) -> None:
        self._session = session
