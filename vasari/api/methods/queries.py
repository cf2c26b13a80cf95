"""The methods of `Workspace` that run Cypher."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls

if TYPE_CHECKING:
    import pandas as pd


@track_calls("workspace")
class QueryMethods(MethodGroup):
    """A base class of `Workspace`."""

    def query(
        self,
        cypher: str | None = None,
        parameters: Mapping[str, object] | None = None,
        *,
        named: str | None = None,
        write: bool = False,
        seconds: float | None = None,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Run a Cypher query.

        Parameters
        ----------
        cypher
            The query. It runs as Cypher 5, unless it begins with another version: ``CYPHER 25``.
        parameters
            The values of its ``$parameters``.
        named
            The name of a query in `cookbook`, to run instead of `cypher`. Its parameters may name
            artists, works, styles and layers by a part of their names.
        write
            Allow the query to change the graph. Otherwise the server refuses any change.
        seconds
            The timeout of the query. By default there is none.
        limit
            The maximum number of rows to fetch.

        Returns
        -------
        DataFrame
            The columns that the query returns. Nodes, relationships and paths are dictionaries.
        """
        from vasari.commands.query import execute_query

        return execute_query(
            self._session,
            cypher,
            parameters,
            named=named,
            write=write,
            seconds=seconds,
            limit=limit,
        )

    @staticmethod
    def cookbook() -> pd.DataFrame:
        """List the ready-made queries that `query` runs by name.

        Returns
        -------
        DataFrame
            One row per query: `name`, `question`, `parameters` (the name, kind, example and default
            of each; a default of None means required), `example` (a command that runs on the demo
            collection) and `cypher`.
        """
        from vasari.commands.query import list_cookbook_queries

        return list_cookbook_queries()
