"""Neo4j's jars and a Java, downloaded once into a cache that the user's workspaces share."""

import asyncio
import hashlib
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from vasari.errors import DatabaseError
from vasari.graph.server.locks import acquire_file_lock
from vasari.graph.server.release import Jar, Release
from vasari.user_cache import get_cache_directory

logger = logging.getLogger(__name__)
_MAX_DOWNLOAD_ATTEMPTS = 3
_FALLBACK_JAVA_VERSION = 21
"""Every pinned Neo4j runs on this too. A channel may lack a later Java for some platform."""
_JAVA_RELATIVE_PATH = (
    "Library/lib/jvm/bin/java.exe" if sys.platform == "win32" else "lib/jvm/bin/java"
)


def fetch_jars(release: Release) -> Path:
    """Return the directory of the jars of `release`, after downloading the missing ones."""
    jar_directory = get_cache_directory() / f"neo4j-{release.version}"
    if _find_missing_jars(release, jar_directory):
        with _lock_download_directory(
            f"Neo4j {release.version}", "VASARI_MAVEN_MIRROR"
        ) as download_directory:
            if missing_jars := _find_missing_jars(release, jar_directory):
                size_mb = sum(jar.size for jar in missing_jars) / 1e6
                logger.info(
                    "Downloading Neo4j %s (%.0f MB), only this once.", release.version, size_mb
                )
                jar_directory.mkdir(exist_ok=True)
                _download_jars(missing_jars, jar_directory, download_directory)
    return jar_directory


def fetch_java(major_version: int) -> Path:
    """Return the executable that VASARI_JAVA names, or else install conda-forge's Java."""
    if configured_path := os.environ.get("VASARI_JAVA"):
        return _resolve_java_executable(Path(configured_path).expanduser())
    prefix = get_cache_directory() / f"java-{major_version}"
    java, completion_marker = prefix / _JAVA_RELATIVE_PATH, prefix / "complete"
    if not (completion_marker.exists() and java.exists()):
        with _lock_download_directory(
            f"Java {major_version}", "VASARI_CONDA_CHANNEL"
        ) as download_directory:
            if not (completion_marker.exists() and java.exists()):
                logger.info("Downloading Java for Neo4j (about 200 MB), only this once.")
                with _replace_java_directory(prefix, completion_marker):
                    _install_java(major_version, prefix, download_directory)
    return java


@contextmanager
def _replace_java_directory(prefix: Path, completion_marker: Path) -> Iterator[None]:
    """Delete an incomplete installation in `prefix`, and mark the block's one as complete."""
    progress_marker = prefix.with_name(f".vasari-installing-{prefix.name}")
    is_own = completion_marker.exists() or progress_marker.exists()
    if prefix.exists() and os.environ.get("VASARI_CACHE") and not is_own:
        raise FileExistsError(f"Vasari did not make {prefix}. Move it, or change VASARI_CACHE.")
    progress_marker.touch()
    shutil.rmtree(prefix, ignore_errors=True)
    yield
    completion_marker.touch()
    progress_marker.unlink()


def _resolve_java_executable(configured_path: Path) -> Path:
    executable = (
        shutil.which("java", path=configured_path / "bin")
        if configured_path.is_dir()
        else shutil.which(configured_path)
    )
    if executable is None:
        raise DatabaseError(
            f"VASARI_JAVA is {configured_path}, which is neither a java program nor a Java home. "
            "Unset it, and Vasari fetches its own."
        )
    return Path(executable).absolute()


@contextmanager
def _lock_download_directory(description: str, mirror_variable: str) -> Iterator[Path]:
    """Yield an empty directory to one downloader at a time, and translate any failure."""
    download_directory = get_cache_directory() / ".vasari-downloading"
    try:
        lock = FileLock(get_cache_directory() / "lock")
        with acquire_file_lock(lock, f"Waiting for another download of {description}."):
            shutil.rmtree(download_directory, ignore_errors=True)
            download_directory.mkdir(exist_ok=True)
            try:
                yield download_directory
            finally:
                shutil.rmtree(download_directory, ignore_errors=True)
    except Exception as error:  # noqa: BLE001 (rattler's errors share no narrower class)
        reason = re.sub(r"://[^/\s]*@", "://", str(error)).strip()  # Hide a mirror's password.
        raise DatabaseError(
            f"Could not download {description} into {get_cache_directory()}: {reason}\n"
            f"Check the connection and the free disk, and run the command again; or name a mirror "
            f"in {mirror_variable}; or use a Neo4j server of your own: `uri='bolt://HOST:7687'`, "
            "with its password in VASARI_NEO4J_PASSWORD."
        ) from None


def _find_missing_jars(release: Release, jar_directory: Path) -> list[Jar]:
    sizes = {path.name: path.stat().st_size for path in jar_directory.glob("*.jar")}
    return [jar for jar in release.jars if sizes.get(jar.name) != jar.size]


def _download_jars(jars: list[Jar], jar_directory: Path, download_directory: Path) -> None:
    from vasari.progress import create_progress_bar

    def download_jar(jar: Jar) -> None:
        _download_verified_jar(jar, download_directory).replace(jar_directory / jar.name)

    with (
        create_progress_bar("Neo4j", len(jars), "jars") as progress_bar,
        ThreadPoolExecutor(8) as pool,
    ):
        for _ in pool.map(download_jar, jars):  # a failure cancels the rest
            progress_bar.update()


def _download_verified_jar(
    jar: Jar, download_directory: Path, remaining_attempts: int = _MAX_DOWNLOAD_ATTEMPTS
) -> Path:
    from jgo.maven import MavenContext

    mirror = os.environ.get("VASARI_MAVEN_MIRROR")
    maven = MavenContext(
        repo_cache=Path(tempfile.mkdtemp(dir=download_directory)),
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=30,
    )
    group, artifact, version, *classifier = jar.coordinate.split(":")
    try:
        path = maven.project(group, artifact).at_version(version).artifact(*classifier).resolve()
    except OSError, RuntimeError:
        if remaining_attempts == 1:
            raise
        return _download_verified_jar(jar, download_directory, remaining_attempts - 1)
    if hashlib.sha256(path.read_bytes()).hexdigest() != jar.sha256:
        raise ValueError(f"{jar.coordinate} does not match its pinned checksum.")
    return path


def _install_java(major_version: int, prefix: Path, download_directory: Path) -> None:
    import rattler

    async def install_packages() -> None:
        packages = await rattler.solve(
            [os.environ.get("VASARI_CONDA_CHANNEL") or "conda-forge"],
            [f"openjdk {major_version}.*|{_FALLBACK_JAVA_VERSION}.*"],  # The later one wins.
            gateway=rattler.Gateway(cache_dir=download_directory / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(  # checks each package against the index's SHA-256
            packages,
            prefix,
            cache_dir=download_directory / "packages",
            show_progress=sys.stderr.isatty(),
        )

    # A notebook's main thread already runs an event loop, so this uses another thread.
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as pool:
        task = loop.create_task(install_packages())
        try:
            pool.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # so that Ctrl-C does not wait for it
