"""Errors that a user can correct. Each message names the cause and a remedy.

A message writes parameters and calls in backticks, in Python spelling. `vasari.cli.messages`
translates them to flags and commands.
"""

import sys


class VasariError(Exception):
    """The base class of every error that is not a bug in Vasari."""


class ImageError(VasariError):
    """A file cannot be used as an image. The message is the reason, without the file name."""


class ModelError(VasariError):
    """A pretrained model cannot be downloaded, read or run."""


class UnsupportedModel(ModelError):
    """A pretrained model's architecture is not one that Vasari runs without PyTorch."""


class CatalogueError(VasariError):
    """A catalogue or a museum's file cannot be read."""


class DatabaseError(VasariError):
    """Neo4j cannot be fetched, started or reached, or it refused a query."""


class NotFound(VasariError):
    """A name matches no work, artist or layer, or several."""


class NotAnalysed(VasariError):
    """Scores were requested, and the workspace has no complete, current analysis."""


class TooLittleData(VasariError):
    """The collection cannot support the requested result."""


class MissingExtra(VasariError):
    """An optional part of Vasari is not installed."""

    def __init__(self, extra: str) -> None:
        # This interpreter's pip extends the installed Vasari, wherever that came from.
        super().__init__(
            f"This needs Vasari's '{extra}' extra. Install it with: "
            f'"{sys.executable}" -m pip install "vasari[{extra}]"'
        )
