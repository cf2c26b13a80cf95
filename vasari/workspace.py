"""The Python API. `Workspace` has the methods of its base classes, and the method groups."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vasari.api.methods.collection import CollectionMethods
from vasari.api.methods.influence import InfluenceMethods
from vasari.api.methods.linking import LinkingMethods
from vasari.api.methods.publishing import PublishingMethods
from vasari.api.methods.queries import QueryMethods
from vasari.api.methods.review import ReviewMethods
from vasari.api.methods.search import SearchMethods
from vasari.api.methods.works import WorkMethods
from vasari.session.session import Session

if TYPE_CHECKING:
    from vasari.api.database import Database
    from vasari.api.decisions import Decisions
    from vasari.api.layers import Layers
    from vasari.api.learning import Learning
    from vasari.api.studies import Studies
    from vasari.commands.explorer import Explorer
    from vasari.records.path_types import PathLike


class Workspace(
    CollectionMethods,
    WorkMethods,
    SearchMethods,
    ReviewMethods,
    InfluenceMethods,
    QueryMethods,
    LinkingMethods,
    PublishingMethods,
):
    """A collection of artworks in its Neo4j database. `vasari.open` returns one.

    The database starts on first use. Use the workspace in a ``with`` block, or call `close`, so
    that an idle local server can stop.

    A work is named by its id, its file, or words of its artist, title and year. An artist is named
    by id or by words of the name. An ambiguous name raises `vasari.errors.NotFound`, which lists
    the candidates.

    Methods that list, study, report or export works share six filters, which a work must all meet.
    `artist`, `style`, `collection` and `selection` each take one name or a list of alternatives.
    `years` takes 1912, "1910-1919", "1910s" or ``(1900, None)``. `where` takes any catalogue
    columns, as in ``{"genre": "portrait", "room": [1, 2]}`` or ``["genre!=portrait"]``. It ignores
    letter case, and None or an empty value matches the works that have no value.

    Parameters
    ----------
    path
        The workspace directory. By default VASARI_WORKSPACE, or else ``./vasari-workspace``.
    uri
        The address of a Neo4j server to use instead of the local one. By default VASARI_NEO4J_URI.
    """

    def __init__(self, path: PathLike | None = None, *, uri: str | None = None) -> None:
        super().__init__(Session(path, uri=uri))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workspace at {self.folder}>"

    @property
    def folder(self) -> Path:
        """The absolute path of the workspace directory."""
        return self._session.directory

    @property
    def uri(self) -> str | None:
        """The address of the external Neo4j server, or None for the local one."""
        return self._session.uri

    @property
    def study(self) -> Studies:
        """The studies of both papers, each of which returns a figure and its table."""
        from vasari.api.studies import Studies

        return Studies(self._session)

    @property
    def layer(self) -> Layers:
        """Custom layers: `add`, `list` and `remove`."""
        from vasari.api.layers import Layers

        return Layers(self._session)

    @property
    def decide(self) -> Decisions:
        """Your lasting decisions on a `link`, a `duplicate`, a `date` or an `artist`."""
        from vasari.api.decisions import Decisions

        return Decisions(self._session)

    @property
    def learn(self) -> Learning:
        """Graph neural networks that predict `influence` and fill in a `label`."""
        from vasari.api.learning import Learning

        return Learning(self._session)

    @property
    def db(self) -> Database:
        """The local Neo4j server: `start`, `stop`, `status`, `backup` and `restore`."""
        from vasari.api.database import Database

        return Database(self._session)

    @cached_property
    def explorer(self) -> Explorer:
        """The data behind the pages of the web explorer."""
        from vasari.commands.explorer import Explorer

        return Explorer(self._session)

    def exists(self) -> bool:
        """Check whether the workspace has a database.

        Returns
        -------
        bool
            False until something has been stored.
        """
        return self._session.exists()

    def close(self) -> None:
        """Disconnect, so that the local server can stop when idle. A later call reconnects."""
        self._session.close()
