"""The data behind `vasari explore`. `vasari.web` serves it, and the report reuses it."""

from vasari.commands.explorer.explorer import Explorer

__all__ = ["Explorer"]
