"""Originality and influence in a collection of dated artworks.

>>> import vasari
>>> with vasari.open("my-workspace") as workspace:  # doctest: +SKIP
...     workspace.run("paintings/", "catalogue.csv")
...     best = workspace.rank("works", by="originality", top=10)
"""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING

from vasari._version import __version__ as __version__
from vasari.errors import VasariError

if TYPE_CHECKING:
    from vasari.commands.check import check
    from vasari.commands.features import features
    from vasari.commands.fetch import fetch
    from vasari.ingest.transformer import CompressionEnsemble
    from vasari.workspace import Workspace

__all__ = ["CompressionEnsemble", "VasariError", "Workspace", "check", "features", "fetch", "open"]

# Python 3.14 has no `lazy import`, so `__getattr__` imports these on first use.
_LAZY_ATTRIBUTE_MODULES = {
    "CompressionEnsemble": "vasari.ingest.transformer",
    "Workspace": "vasari.workspace",
    "check": "vasari.commands.check",
    "features": "vasari.commands.features",
    "fetch": "vasari.commands.fetch",
}


def open(path: str | os.PathLike[str] | None = None, *, uri: str | None = None) -> Workspace:  # noqa: A001
    """Open a workspace. Its local Neo4j server starts on first use.

    Parameters
    ----------
    path
        The workspace directory. By default VASARI_WORKSPACE, or else ``./vasari-workspace``.
    uri
        The address of a Neo4j server to use instead of the local one, with VASARI_NEO4J_USER,
        VASARI_NEO4J_PASSWORD and VASARI_NEO4J_DATABASE. By default VASARI_NEO4J_URI.

    Returns
    -------
    Workspace
        The workspace, which need not exist yet.
    """
    from vasari.workspace import Workspace

    return Workspace(path, uri=uri)


if not TYPE_CHECKING:  # A visible `__getattr__` would make type checkers accept any misspelling.

    def __getattr__(name: str) -> object:
        if name not in _LAZY_ATTRIBUTE_MODULES:
            raise AttributeError(f"module 'vasari' has no attribute {name!r}")
        return getattr(import_module(_LAZY_ATTRIBUTE_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
