"""Type alias for the file and directory paths that the public API accepts."""

import os

PathLike = str | os.PathLike[str]
