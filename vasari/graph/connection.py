"""Neo4j connection that runs named queries and translates driver errors into `DatabaseError`."""

import asyncio
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
import pandas as pd
from neo4j import exceptions

from vasari.errors import DatabaseError
from vasari.graph.server.address import HANDSHAKE_TIMEOUT_SECONDS, Address
from vasari.graph.statements import Statement, load_statement

MIN_SERVER_VERSION = (5, 26)

_CONNECTION_TIMEOUT_SECONDS = 10
_MAX_RETRY_SECONDS = 10
_INITIAL_RETRY_DELAY_SECONDS = 0.05
_FETCH_BATCH_SIZE = 5000
_WRITE_FAILURE_MARKERS = (
    "No space left",
    "TransactionLogError",
    "TransactionCommitFailed",
    "encountered a critical error",  # reported to every query after the failed write
)
_SEPARATOR = r"(?:\s|//[^\n]*+|/\*.*?\*/)"
_VERSION_OPTION = re.compile(
    rf"(?:{_SEPARATOR}|EXPLAIN|PROFILE)*+CYPHER{_SEPARATOR}++\d", re.IGNORECASE | re.DOTALL
)
_ERROR_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")

type Row = dict[str, Any]
"""A result row or a property map, by column name or property key."""

# The driver raises every failure that it logs.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Graph:
    """Thread-safe connection to a Neo4j database.

    The query methods take the name of a file in `cypher/` and its parameters, as `load_statement`
    does. Only modules of `vasari.graph` call them; other packages use those modules' typed readers
    and writers.

    Queries have no timeout. The server sends a keep-alive message every minute, and the driver
    drops the connection after two are missed.

    Attributes
    ----------
    address
        URI, credentials and database name of the server.
    is_disconnected
        True once the server has failed to respond or to write.
    """

    def __init__(self, address: Address) -> None:
        self.address = address
        self.is_disconnected = False
        self._writes_blocked = False
        with self._translate_errors():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                connection_timeout=_CONNECTION_TIMEOUT_SECONDS,
                connection_acquisition_timeout=HANDSHAKE_TIMEOUT_SECONDS,
                max_transaction_retry_time=_MAX_RETRY_SECONDS,
                initial_retry_delay=_INITIAL_RETRY_DELAY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        try:
            with self._translate_errors():
                check_server_version(self._driver.get_server_info().agent)
        except DatabaseError:
            self.close()
            raise

    def close(self) -> None:
        """Close the driver and its connections."""
        self._driver.close()

    def read(self, query_name: str, /, **parameters: Any) -> list[Row]:
        """Run a read-only query and return its rows."""
        with self._open_result(load_statement(query_name, **parameters)) as result:
            return [dict(record.items()) for record in result]

    def read_dataframe(self, query_name: str, /, **parameters: Any) -> pd.DataFrame:
        """Run a read-only query and return its rows, with integer columns as nullable `Int64`."""
        with self._open_result(load_statement(query_name, **parameters)) as result:
            return build_dataframe(list(map(tuple, result)), list(result.keys()))

    def stream(self, query_name: str, /, **parameters: Any) -> Iterator[tuple[Any, ...]]:
        """Run a read-only query and yield its rows as tuples, without holding them in memory."""
        with self._open_result(load_statement(query_name, **parameters)) as result:
            yield from map(tuple, result)

    def write(self, query_name: str, /, **parameters: Any) -> list[Row]:
        """Run one query in a write transaction and return its rows."""
        return self.run_transaction(load_statement(query_name, **parameters))

    def run_transaction(self, *statements: Statement) -> list[Row]:
        """Run `statements` in one write transaction and return the rows of the last."""
        if self._writes_blocked:
            raise DatabaseError("The write was cancelled.")

        def run_statements(transaction: neo4j.ManagedTransaction) -> list[Row]:
            results = [
                transaction.run(prepare_query_text(statement.text), dict(statement.parameters))
                for statement in statements
            ]
            rows = [dict(record.items()) for record in results[-1]]
            # A result is in a reference cycle, which would keep its parameters alive until the next
            # garbage collection. Lists of numbers hardly count towards starting one.
            for result in results:
                (result.consume().parameters or {}).clear()
            return rows

        with self.open_session(write=True) as session:
            return session.execute_write(run_statements)

    @contextmanager
    def block_writes(self) -> Iterator[None]:
        """Make `run_transaction` raise `DatabaseError` in every thread while the block runs."""
        self._writes_blocked = True
        try:
            yield
        finally:
            self._writes_blocked = False

    @contextmanager
    def open_session(self, *, write: bool, with_warnings: bool = False) -> Iterator[neo4j.Session]:
        """Open a driver session. With ``write=False`` the server rejects any modification.

        Pass the text of each query that runs in the session through `prepare_query_text`.
        `with_warnings` adds the server's notifications to the summary of each result.
        """
        with (
            self._translate_errors(),
            self._driver.session(
                database=self.address.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                fetch_size=_FETCH_BATCH_SIZE,
                notifications_min_severity="WARNING" if with_warnings else None,
            ) as session,
        ):
            try:
                yield session
            except KeyboardInterrupt:
                # A normal close would wait for the query and let it commit. A cancelled session
                # drops its connection, which makes the server terminate the query.
                session.__exit__(asyncio.CancelledError, None, None)
                raise

    @contextmanager
    def _open_result(self, statement: Statement) -> Iterator[neo4j.Result]:
        with self.open_session(write=False) as session:
            yield session.run(prepare_query_text(statement.text), dict(statement.parameters))

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        """Re-raise driver errors as `DatabaseError`, and update `is_disconnected`."""
        uri = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(
                f"Neo4j at {uri} refused the user {self.address.user!r} or the password. "
                "Set VASARI_NEO4J_USER and VASARI_NEO4J_PASSWORD."
            ) from error
        except exceptions.Neo4jError as error:
            # After a failed write the database is unavailable until it restarts.
            self.is_disconnected |= _is_write_failure(error)
            raise DatabaseError(_format_server_error(error)) from error
        except exceptions.ConfigurationError as error:
            raise DatabaseError(
                f"{uri} is not the address of a Neo4j server that Vasari can use, such as "
                f"bolt://localhost:7687 ({error})."
            ) from error
        except exceptions.DriverError as error:
            self.is_disconnected = True
            raise DatabaseError(
                f"Neo4j at {uri} does not answer. Stored data is safe: check the address and "
                "that the server is running, then run the command again."
            ) from error


def prepare_query_text(cypher: str) -> str:
    """Prepend one line to `cypher` that selects Cypher 5, unless it names a version itself.

    Servers differ in their default version, so every query passes through this function.

    >>> prepare_query_text("RETURN 1"), prepare_query_text("EXPLAIN cypher 25 RETURN 1")
    ('CYPHER 5\\nRETURN 1', '\\nEXPLAIN cypher 25 RETURN 1')
    """
    return f"{'' if _VERSION_OPTION.match(cypher) else 'CYPHER 5'}\n{cypher}"


def check_server_version(agent: str) -> None:
    """Raise `DatabaseError` if `agent`, such as ``Neo4j/5.26.0``, is below `MIN_SERVER_VERSION`."""
    version = tuple(int(part) for part in re.findall(r"\d+", agent.partition("/")[2])[:2])
    if version < MIN_SERVER_VERSION:
        min_version = ".".join(map(str, MIN_SERVER_VERSION))
        raise DatabaseError(
            f"The server is {agent}, and Vasari needs Neo4j {min_version} or later."
        )


def build_dataframe(rows: list[tuple[Any, ...]], columns: list[str]) -> pd.DataFrame:
    """Build a DataFrame from `rows`, with nullable `Int64` for columns of integers and nulls."""
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    integer_columns = [
        column for column in columns if pd.api.types.infer_dtype(table[column]) == "integer"
    ]
    return table.astype(dict.fromkeys(integer_columns, "Int64")).infer_objects()


def _is_write_failure(error: exceptions.Neo4jError) -> bool:
    return any(marker in f"{error.code} {error.message}" for marker in _WRITE_FAILURE_MARKERS)


def _format_server_error(error: exceptions.Neo4jError) -> str:
    code, message = error.code or "", error.message or str(error)
    if code.endswith("AccessMode"):
        return "This query would change the graph, and queries are read-only without `write=True`."
    if "TransactionTimedOut" in code:
        return "The query took too long and was stopped."
    if _is_write_failure(error):
        return "Neo4j could not write: its disk may be full. Free some space and run this again."
    # The position counts the line that `prepare_query_text` prepends.
    message = _ERROR_POSITION.sub(
        lambda match: f"(line {int(match[1]) - 1}, column {match[2]})", message
    )
    return f"Neo4j says: {message}"
