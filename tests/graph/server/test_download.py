import hashlib
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from vasari.errors import DatabaseError
from vasari.graph.server.download import fetch_jars, fetch_java
from vasari.graph.server.release import Jar, Release

FILES = {
    "/org/art/brush/1.0/brush-1.0.jar": b"bristles" * 1000,
    "/org/art/easel/2.0/easel-2.0-linux.jar": b"beech" * 1000,
}
RELEASE = Release(
    "5.0.0",
    21,
    tuple(
        Jar(coordinate, len(content), hashlib.sha256(content).hexdigest())
        for coordinate, content in zip(
            ["org.art:brush:1.0", "org.art:easel:2.0:linux"], FILES.values(), strict=True
        )
    ),
)
BRUSH_PATH = next(iter(FILES))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A repository on loopback, which truncates its next `truncation_count` responses."""
    state = SimpleNamespace(files=dict(FILES), served_paths=[], truncation_count=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in state.files:
                return self.send_error(404)
            content = state.files[self.path]
            state.served_paths.append(self.path)
            state.truncation_count -= 1
            body = content[:100] if state.truncation_count >= 0 else content
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://ada:hidden@127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("VASARI_MAVEN_MIRROR", url)
        monkeypatch.setenv("VASARI_CONDA_CHANNEL", f"{url}channel")
        monkeypatch.setenv("VASARI_CACHE", str(tmp_path))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("VASARI_JAVA", raising=False)
        yield state
        server.shutdown()


def read_files(directory):
    return sorted(file.read_bytes() for file in directory.iterdir())


def test_fetch_jars_downloads_each_jar_once_when_concurrent(mirror):
    with ThreadPoolExecutor(3) as pool:
        (directory,) = set(pool.map(fetch_jars, [RELEASE] * 3))
    assert read_files(directory) == sorted(FILES.values())
    assert sorted(mirror.served_paths) == sorted(FILES)


def test_fetch_jars_retries_truncated_download(mirror):
    mirror.truncation_count = 2
    assert read_files(fetch_jars(RELEASE)) == sorted(FILES.values())


def test_fetch_jars_replaces_only_corrupt_jar(mirror):
    (fetch_jars(RELEASE) / RELEASE.jars[0].name).write_bytes(b"half")
    mirror.served_paths.clear()
    assert read_files(fetch_jars(RELEASE)) == sorted(FILES.values())
    assert mirror.served_paths == [BRUSH_PATH]


def test_fetch_jars_rejects_checksum_mismatch(mirror, tmp_path):
    mirror.files[BRUSH_PATH] = b"BRISTLES" * 1000
    with pytest.raises(DatabaseError, match=r"brush:1\.0 does not match its pinned checksum"):
        fetch_jars(RELEASE)
    assert not list(tmp_path.rglob("*brush*"))


@pytest.mark.parametrize(
    ("fetch", "description"),
    [(lambda: fetch_jars(RELEASE), "Neo4j 5"), (lambda: fetch_java(21), "Java")],
)
def test_download_error_names_component_and_suggests_uri(mirror, fetch, description):
    mirror.files.clear()
    with pytest.raises(
        DatabaseError, match=f"(?s)Could not download {description}.*`uri="
    ) as error_info:
        fetch()
    assert "hidden" not in str(error_info.value)


@pytest.mark.parametrize(
    ("versions", "expected"),
    [(["21.0.10", "25.0.2", "26.0.1"], "25.0.2"), (["17.0.18", "21.0.10", "24.0.2"], "21.0.10")],
)
def test_fetch_java_prefers_requested_version_to_fallback(
    mirror, monkeypatch, tmp_path, versions, expected
):
    record = {"name": "openjdk", "build": "0", "build_number": 0, "subdir": "noarch"}
    packages = {f"openjdk-{version}-0.conda": record | {"version": version} for version in versions}
    index_path = tmp_path / "channel/noarch/repodata.json"
    index_path.parent.mkdir(parents=True)
    index_path.write_text(json.dumps({"packages.conda": packages}))
    monkeypatch.setenv("VASARI_CONDA_CHANNEL", index_path.parents[1].as_uri())
    installed_versions = []

    async def record_versions(packages, *_, **__):
        installed_versions.extend(str(package.version) for package in packages)
        (tmp_path / "java-25").mkdir()

    monkeypatch.setattr("rattler.install", record_versions)
    fetch_java(25)
    assert installed_versions == [expected]


def test_fetch_java_uses_and_validates_vasari_java(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("VASARI_JAVA", sys.executable)
    assert fetch_java(21) == Path(sys.executable)
    monkeypatch.setenv("VASARI_JAVA", str(tmp_path))
    with pytest.raises(DatabaseError, match="neither a java program nor a Java home"):
        fetch_java(21)


def test_download_keeps_user_directories_in_vasari_cache(mirror, tmp_path):
    paths = [tmp_path / name / "mine.txt" for name in ("java-21", "downloading")]
    for path in paths:
        path.parent.mkdir()
        path.write_text("user data")
    with pytest.raises(DatabaseError, match=r"Vasari did not make .*java-21"):
        fetch_java(21)
    assert [path.read_text() for path in paths] == ["user data"] * 2
