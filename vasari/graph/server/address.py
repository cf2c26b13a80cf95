"""The address and credentials of a Neo4j server."""

import os
from dataclasses import dataclass, field
from urllib.parse import unquote

HANDSHAKE_TIMEOUT_SECONDS = 30
"""The time that a server may take to accept a new connection."""


@dataclass(frozen=True)
class Address:
    """A server and its credentials. `uri` holds no password, so it is safe to print."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None


def resolve_address(uri: str) -> Address:
    """Combine `uri` with VASARI_NEO4J_USER, VASARI_NEO4J_PASSWORD and VASARI_NEO4J_DATABASE.

    Credentials inside `uri` are removed from it and take precedence. The default scheme is Bolt.

    Examples
    --------
    >>> resolve_address("neo4j+s://ada:p@ss/word@db.example:7687").uri
    'neo4j+s://db.example:7687'
    """
    scheme, separator, authority = uri.strip().partition("://")
    if not separator or ":" in scheme:
        scheme, authority = "bolt", uri.strip()
    credentials, _, host = authority.rpartition("@")  # urlsplit would end them at "/" or "#".
    user, _, password = credentials.partition(":")
    return Address(
        uri=f"{scheme}://{host}",
        user=unquote(user) or os.environ.get("VASARI_NEO4J_USER") or "neo4j",
        password=unquote(password) or os.environ.get("VASARI_NEO4J_PASSWORD", ""),
        database=os.environ.get("VASARI_NEO4J_DATABASE") or None,
    )
