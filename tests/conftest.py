"""Workspaces on real Neo4j servers, which tests share because a start is slow."""

import logging
import os
import shutil
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import vasari
from vasari.records.vision import DEFAULT_MODEL

_EXISTING_DEMO_DIRECTORY = os.environ.get("VASARI_TEST_DEMO")
for _name in ("VASARI_WORKSPACE", "VASARI_NEO4J_URI"):  # Tests must never reach a user's data.
    os.environ.pop(_name, None)
os.environ["VASARI_MODEL"] = "none"  # The real model is slow, so a test must ask for it.
# Java's optimising compiler doubles the CPU time of a server that lives for minutes.
os.environ.setdefault("VASARI_NEO4J_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")

_SHARED_WORKSPACE_FIXTURES = {"demo_workspace", "_writable_workspace"}
_FIRST_GROUP_DIRECTORIES = {"commands", "graph", "demo"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Group the tests for pytest-xdist, so that those on one workspace run in a fixed order."""
    shared_paths = {
        item.path
        for item in items
        if not _SHARED_WORKSPACE_FIXTURES.isdisjoint(getattr(item, "fixturenames", ()))
    }
    for item in items:
        group = item.nodeid.partition("::")[0]
        if item.path in shared_paths:
            group = "first" if group.split("/")[1] in _FIRST_GROUP_DIRECTORIES else "second"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _output_records(tmp_path_factory):
    """Keep the records of the tests' output files out of the user's cache directory."""
    directory = tmp_path_factory.mktemp("output-records")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vasari.output_records.get_record_directory", lambda: directory)
        yield


@contextmanager
def _open_temporary_workspace(directory):
    with vasari.open(directory) as workspace:
        try:
            yield workspace
        finally:
            workspace.db.stop()


@pytest.fixture(scope="session")
def demo_workspace(tmp_path_factory):
    """The analysed demo collection, for tests that only read. VASARI_TEST_DEMO names one to use."""
    if _EXISTING_DEMO_DIRECTORY:
        with vasari.open(_EXISTING_DEMO_DIRECTORY) as workspace:
            yield workspace
        return
    # The workers of pytest-xdist share one: the first builds it, and the last stops its server.
    worker_id, root = os.environ.get("PYTEST_XDIST_WORKER"), tmp_path_factory.getbasetemp()
    directory = (root.parent if worker_id else root) / "shared-demo"
    directory.mkdir(exist_ok=True)
    lock, user_marker = FileLock(directory / "lock"), directory / f"user-{worker_id}"
    with vasari.open(directory / "workspace") as workspace:
        try:
            with lock:
                user_marker.touch()
                if not (directory / "ready").exists():
                    workspace.demo(model=DEFAULT_MODEL)
                    (directory / "ready").touch()
            yield workspace
        finally:
            workspace.close()
            with lock:
                user_marker.unlink()
                if not any(directory.glob("user-*")):
                    workspace.db.stop()


@pytest.fixture(scope="session")
def _writable_workspace(tmp_path_factory):
    with _open_temporary_workspace(tmp_path_factory.mktemp("writable") / "workspace") as workspace:
        with workspace._session.lock_for_writing(create=True):
            pass
        yield workspace


@pytest.fixture(scope="session")
def _extraction_cache():
    return {}


@pytest.fixture
def empty_workspace(_writable_workspace, _extraction_cache, monkeypatch):
    """An empty workspace. Its ingests send each distinct image to the worker pool once per run."""
    from vasari.graph.schema import create_workspace
    from vasari.graph.user_queries import run_user_query
    from vasari.ingest.workers import map_in_workers

    def map_with_cache(function, jobs, **options):
        jobs = list(jobs)
        keys = [(function, replace(job, source=job.source.read_bytes())) for job in jobs]
        new_jobs = {
            key: job for key, job in zip(keys, jobs, strict=True) if key not in _extraction_cache
        }
        results = map_in_workers(function, new_jobs.values(), **options)
        _extraction_cache.update(zip(new_jobs, results, strict=True))
        yield from (_extraction_cache[key] for key in keys)

    monkeypatch.setattr("vasari.commands.ingest.map_in_workers", map_with_cache)
    graph = _writable_workspace._session.graph
    run_user_query(graph, "MATCH (node) DETACH DELETE node", {}, write=True)
    create_workspace(graph)
    for name in ("cache", "thumbnails"):
        shutil.rmtree(_writable_workspace.folder / name, ignore_errors=True)
    return _writable_workspace


@pytest.fixture
def image_directory(demo_workspace, tmp_path):
    """A temporary directory with every fourth demo painting and their `catalogue.csv`."""
    source_directory, directory = demo_workspace.folder / "demo-paintings", tmp_path / "paintings"
    directory.mkdir()
    rows = pd.read_csv(source_directory / "catalogue.csv", dtype=str)[::4]
    for name in rows["file"]:
        shutil.copy(source_directory / name, directory / Path(name).name)
    rows.to_csv(directory / "catalogue.csv", index=False)
    return directory


@pytest.fixture
def ingested_workspace(empty_workspace, image_directory):
    """`empty_workspace` with `image_directory` ingested but not analysed, for tests that write."""
    empty_workspace.ingest(image_directory)
    return empty_workspace


@pytest.fixture
def run_cli(monkeypatch, capsys):
    """A function that runs the CLI in this process and returns its exit code, stdout and stderr."""
    from vasari.cli.app import run_command_line

    def run_command(*arguments):
        logger = logging.getLogger("vasari")
        with monkeypatch.context() as patch:
            patch.setattr("sys.argv", ["vasari", *map(str, arguments)])
            patch.setattr("os.environ", os.environ.copy())
            patch.setattr(logger, "handlers", [])
            with pytest.raises(SystemExit) as exit_info:
                run_command_line()
        return (exit_info.value.code or 0, *capsys.readouterr())

    return run_command
