"""File output: a file appears complete or not at all, and replaces only what it may.

Commands write the user's files through `OutputPolicy`. The functions below it write Vasari's own
files, such as thumbnails and caches.
"""

import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from vasari.errors import VasariError
from vasari.output_records import is_unchanged_output, record_output


@dataclass(frozen=True)
class OutputPolicy:
    """The one overwrite policy: by default, `command` replaces only its own unchanged output.

    Attributes
    ----------
    command
        The name under which the outputs are recorded, such as "report" or "study map".
    overwrite
        Replace any existing file.
    inputs
        The files that the command reads. They are kept even if it wrote them, unless `overwrite`.
    is_reproducible
        Whether an earlier output can be computed again. If not, it too needs `overwrite`.
    """

    command: str
    overwrite: bool = False
    inputs: Sequence[Path] = ()
    is_reproducible: bool = True

    def check_path(self, path: Path) -> None:
        """Check that `path` may be written, before the computation that produces its content.

        Raises
        ------
        VasariError
            If `path` is invalid, or is a file that the policy does not allow to be replaced.
        OSError
            If `path` is read-only or, on Windows, open in another program.
        """
        _check_output_path(path, overwrite=True)
        if self.overwrite or not path.exists():
            return
        if any(source.exists() and source.samefile(path) for source in self.inputs):
            reason = "is an input of this command"
        elif not self.is_reproducible:
            reason = "cannot be recreated"
        elif not is_unchanged_output(path, self.command):
            reason = "is not an unchanged output of this command"
        else:
            return
        raise VasariError(
            f"{path} exists, and {reason}. Choose another name, or add `overwrite=True`."
        )

    @contextmanager
    def write_file(self, path: Path) -> Iterator[Path]:
        """Yield a temporary path that replaces `path` if the block succeeds."""
        self.check_path(path)
        with _replace_on_success(path) as temporary_path:
            yield temporary_path
            self.check_path(path)  # It may have been created or edited in the meantime.
        record_output(path, self.command)

    @contextmanager
    def write_files(self, directory: Path, names: Sequence[str]) -> Iterator[Path]:
        """Yield a temporary directory whose files `names` move to `directory` on success.

        `directory` is created if it is missing, but its parent must exist.
        """
        self._check_directory(directory, names)
        parent = directory if directory.is_dir() else directory.parent  # On one file system.
        temporary_directory = parent / _generate_temporary_name()
        try:
            # tempfile's directories are private, and on Windows their files would stay so.
            temporary_directory.mkdir()
        except OSError as error:
            raise VasariError(f"Cannot write into {parent.resolve()}: {error.strerror}.") from error
        try:
            yield temporary_directory
            self._check_directory(directory, names)
            directory.mkdir(exist_ok=True)
            for name in names:
                _replace_file(temporary_directory / name, directory / name)
                record_output(directory / name, self.command)
        finally:
            shutil.rmtree(temporary_directory, ignore_errors=True)

    def _check_directory(self, directory: Path, names: Sequence[str]) -> None:
        if directory.is_dir():
            for name in names:
                self.check_path(directory / name)
        elif directory.exists():
            raise VasariError(f"Cannot write into {directory}: it is a file, not a directory.")
        else:
            self.check_path(directory)


def _check_output_path(path: Path, *, overwrite: bool) -> None:
    """Check that `path` can be written, before the computation that produces its content.

    Raises
    ------
    VasariError
        If the parent directory is missing, `path` is not a regular file, or `path` exists and
        `overwrite` is false.
    OSError
        If `path` is read-only or, on Windows, open in another program.
    """
    if not path.parent.is_dir():
        raise VasariError(f"Cannot write {path}: there is no directory {path.parent}.")
    if not path.exists():
        return
    if not path.is_file():
        raise VasariError(f"Cannot write {path}: it exists, and is not a file.")
    if not overwrite:
        raise VasariError(f"{path} exists. Move it, and run the command again.")
    path.open("r+b").close()  # A rename alone would replace a read-only file.


@contextmanager
def write_atomically(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block succeeds.

    The temporary path is hidden, has the suffix of `path` and does not exist yet. A replaced file
    keeps its permissions, and a symbolic link keeps pointing to the new content.
    """
    _check_output_path(path, overwrite=overwrite)
    with _replace_on_success(path) as temporary_path:
        yield temporary_path
        _check_output_path(path, overwrite=overwrite)


def write_bytes_atomically(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Write `content` to `path` through `write_atomically`."""
    with write_atomically(path, overwrite=overwrite) as temporary_path:
        temporary_path.write_bytes(content)


@contextmanager
def _replace_on_success(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` after the block. `path` is not checked."""
    temporary_path = path.resolve().with_name(_generate_temporary_name(path.suffix))
    try:
        yield temporary_path
        _replace_file(temporary_path, path)
    except OSError as error:
        if error.filename == str(temporary_path):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def _generate_temporary_name(suffix: str = "") -> str:
    return f".vasari-{uuid.uuid4().hex[:12]}{suffix}"


def _replace_file(source: Path, target: Path) -> None:
    target = target.resolve()
    with suppress(OSError):  # The target is new, or its file system has no permissions.
        shutil.copymode(target, source)
    source.replace(target)
