import gc
import socket
import sys

import pytest

import vasari
from vasari.errors import DatabaseError
from vasari.graph.connection import build_dataframe, check_server_version
from vasari.graph.statements import Statement


@pytest.mark.parametrize(
    ("scheme", "expected_message"), [("bolt", "does not answer"), ("ftp", "is not the address")]
)
def test_connection_reports_unusable_uri(tmp_path, scheme, expected_message):
    with socket.socket() as bound_socket:  # reserves a port without listening on it
        bound_socket.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{bound_socket.getsockname()[1]}"
        with pytest.raises(DatabaseError, match=expected_message):
            vasari.open(tmp_path, uri=uri).status()


def test_check_server_version_rejects_old_server():
    check_server_version("Neo4j/2026.08.1")
    with pytest.raises(DatabaseError, match=r"needs Neo4j 5\.26"):
        check_server_version("Neo4j/5.9.0")


def test_build_dataframe_keeps_integers_with_nulls():
    table = build_dataframe([(1906, 0.5), (None, 2.0)], ["year", "score"])
    assert table.dtypes.astype(str).to_dict() == {"year": "Int64", "score": "float64"}


def test_transaction_releases_parameters_without_garbage_collection(demo_workspace):
    values = [0.5, 1.5]
    expected_count = sys.getrefcount(values)
    gc.disable()
    try:
        rows = demo_workspace._session.graph.run_transaction(
            Statement("RETURN size($values) AS size", {"values": values})
        )
        actual_count = sys.getrefcount(values)
    finally:
        gc.enable()
    assert rows == [{"size": 2}]
    assert actual_count == expected_count
