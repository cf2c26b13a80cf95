"""The version of Vasari.

Read it here, not from `importlib.metadata`: an editable installation, which `bootstrap.py` makes,
keeps the metadata of the version that was first installed.
"""

__version__ = "0.2.0"
