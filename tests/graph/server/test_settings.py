from types import SimpleNamespace

import pytest

from vasari.errors import DatabaseError
from vasari.graph.server import settings
from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.release import DEFAULT_VERSION, load_release, select_release

LONG_TERM_VERSION = "5.26.30"


@pytest.fixture(autouse=True)
def _clear_variables(monkeypatch):
    for name in ("HEAP", "PAGE_CACHE", "IDLE_MINUTES", "VERSION"):
        monkeypatch.delenv(f"VASARI_NEO4J_{name}", raising=False)


@pytest.mark.parametrize(
    ("gb", "heap", "cache"), [(2, 512, 256), (8, 1024, 1024), (64, 1024, 1536)]
)
def test_memory_sizes_scale_with_machine_within_bounds(monkeypatch, gb, heap, cache):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gb * 2**30))
    assert f"-Xmx{heap}m" in settings.build_java_options()
    assert f"pagecache.size={cache}m\n" in settings.build_server_config(select_release(), 1)


def test_java_options_end_with_the_users(monkeypatch):
    monkeypatch.setenv("VASARI_NEO4J_JAVA_OPTIONS", " -Xss2m  -Xmx3g")
    assert settings.build_java_options()[-2:] == ["-Xss2m", "-Xmx3g"]


@pytest.mark.parametrize("size", ["1.5g", "1536M", " 1.5 GB", "1536MiB"])
def test_heap_size_accepts_common_spellings(monkeypatch, size):
    monkeypatch.setenv("VASARI_NEO4J_HEAP", size)
    assert "-Xmx1536m" in settings.build_java_options()


@pytest.mark.parametrize(
    ("name", "value", "read_setting"),
    [
        ("HEAP", "4", settings.build_java_options),
        ("IDLE_MINUTES", "-1", settings.get_idle_timeout_seconds),
        ("VERSION", "../4.4", select_release),
    ],
)
def test_invalid_variable_is_named_in_error(monkeypatch, name, value, read_setting):
    monkeypatch.setenv(f"VASARI_NEO4J_{name}", value)
    with pytest.raises(DatabaseError, match=f"VASARI_NEO4J_{name}"):
        read_setting()


def test_server_config_disables_fleet_and_sets_cypher_version():
    config = settings.build_server_config(load_release(DEFAULT_VERSION), 1)
    assert "dbms.fleet_manager.enabled=false\nserver.fleet_discovery.enabled=false\n" in config
    assert "db.query.default_language=CYPHER_5\n" in config


def test_select_release_never_downgrades(monkeypatch):
    assert select_release(LONG_TERM_VERSION).version == DEFAULT_VERSION
    with pytest.raises(DatabaseError, match="upgrade Vasari"):
        select_release("2099.01.0")
    monkeypatch.setenv("VASARI_NEO4J_VERSION", LONG_TERM_VERSION)
    assert select_release("5.26.2").version == LONG_TERM_VERSION
    with pytest.raises(DatabaseError, match="cannot open"):
        select_release(DEFAULT_VERSION)


def test_java_environment_omits_unrelated_variables(monkeypatch):
    names = {"NEO4J_CONF", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "VASARI_NEO4J_PASSWORD"}
    for name in names:
        monkeypatch.setenv(name, "x")
    assert not names & settings.build_java_environment().keys()


def test_create_directories_ignores_only_dedicated_directory_in_git(tmp_path):
    ServerPaths(tmp_path / "workspace" / "neo4j").create_directories()
    assert (tmp_path / "workspace" / ".gitignore").read_text() == "*\n"
    ServerPaths(tmp_path / "neo4j").create_directories()
    assert (tmp_path / "neo4j" / ".gitignore").exists()
    assert not (tmp_path / ".gitignore").exists()
