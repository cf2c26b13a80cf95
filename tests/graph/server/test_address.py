import pytest

from vasari.graph.server.address import Address, resolve_address


@pytest.fixture(autouse=True)
def _clear_credentials(monkeypatch):
    for name in ("USER", "PASSWORD", "DATABASE"):
        monkeypatch.delenv(f"VASARI_NEO4J_{name}", raising=False)


def test_resolve_address_reads_only_vasari_variables(monkeypatch):
    for name in ("USER", "USERNAME", "PASSWORD", "DATABASE"):
        monkeypatch.setenv(f"NEO4J_{name}", "another project's")
    assert resolve_address("bolt://host") == Address("bolt://host", "neo4j", "", None)
    for name in ("USER", "PASSWORD", "DATABASE"):
        monkeypatch.setenv(f"VASARI_NEO4J_{name}", name.lower())
    assert resolve_address("bolt://host") == Address("bolt://host", "user", "password", "database")


@pytest.mark.parametrize(
    ("uri", "password"),
    [
        ("bolt://ada:hidden@host:7687", "hidden"),
        ("bolt://ada:hidden%20word@host:7687", "hidden word"),
        ("bolt://ada:hidden/a#b@c?@host:7687", "hidden/a#b@c?"),
        ("ada:hidden://@host:7687", "hidden://"),
        (" ada:hidden@host:7687\n", "hidden"),
    ],
)
def test_resolve_address_extracts_and_hides_password_in_uri(uri, password):
    address = resolve_address(uri)
    assert address == Address("bolt://host:7687", "ada", password)
    assert "hidden" not in repr(address)
