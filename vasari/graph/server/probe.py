"""A health check of the local server's database."""

from importlib.resources import files

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from vasari.errors import DatabaseError
from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.process_state import ProcessState

_RESTART_ERROR_CODES = (
    "Neo.DatabaseError.Transaction.TransactionStartFailed",  # Follows a write to a full disk.
    "Neo.TransientError.General.DatabaseUnavailable",
)


def get_unavailable_reason(paths: ServerPaths, state: ProcessState) -> str | None:
    """Run a query, and return Neo4j's message if the database needs a restart, or else None.

    Raises
    ------
    DatabaseError
        If Neo4j rejects the stored password.
    """
    address = state.read_address(paths)
    query = files(__package__).joinpath("ready.cypher").read_text(encoding="utf-8")
    try:
        with (
            neo4j.GraphDatabase.driver(
                address.uri, auth=(address.user, address.password)
            ) as driver,
            driver.session(database=address.database) as session,
        ):
            session.run(query).consume()
    except AuthError as error:
        raise DatabaseError(
            f"Neo4j refused the password in {paths.password}. If you changed the password, write "
            "the new one there. Or delete that file, and Vasari sets another; the graph is kept."
        ) from error
    except Neo4jError as error:
        return error.message if error.code in _RESTART_ERROR_CODES else None
    except DriverError as error:
        return str(error)
    return None
