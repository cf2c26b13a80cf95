"""The query loader, and rules that hold for every file in `vasari/graph/cypher`."""

import ast
import re
from pathlib import Path

import neo4j
import pytest

import vasari
from vasari.errors import VasariError
from vasari.graph.connection import prepare_query_text
from vasari.graph.statements import load_statement

PACKAGE_DIRECTORY = Path(vasari.__file__).parent
GRAPH_DIRECTORY = PACKAGE_DIRECTORY / "graph"
CYPHER_DIRECTORY = GRAPH_DIRECTORY / "cypher"
QUERY_NAMES = sorted(
    path.relative_to(CYPHER_DIRECTORY).with_suffix("").as_posix()
    for path in CYPHER_DIRECTORY.rglob("*.cypher")
)
# Files have methods with these names too, so they count only on a receiver named `*graph`.
COMMON_METHOD_NAMES = {"read", "write", "stream"}
QUERY_FUNCTION_NAMES = {"load_statement", "read_dataframe", "run_transaction", "open_session"}


def is_query_access(node):
    match node:
        case ast.Constant(str(text)):
            return text.removesuffix(".cypher") in QUERY_NAMES
        case ast.Attribute(receiver, name) if name in COMMON_METHOD_NAMES:
            return ast.unparse(receiver).lower().endswith("graph")
        case ast.Attribute(attr=name) | ast.Name(name) | ast.alias(name):
            return name in QUERY_FUNCTION_NAMES
    return False


def find_query_access_lines(source):
    return sorted({node.lineno for node in ast.walk(ast.parse(source)) if is_query_access(node)})


@pytest.mark.parametrize(
    ("source", "expected_lines"),
    [
        ("name = 'works/prune'", [1]),
        ("session.graph.read(name)", [1]),
        ("self._graph.write(name)", [1]),
        ("connection.read_dataframe(name)", [1]),
        ("from vasari.graph.statements import load_statement as load", [1]),
        ("file.write(read_works(graph))", []),
    ],
)
def test_find_query_access_lines_detects_each_form(source, expected_lines):
    assert find_query_access_lines(source) == expected_lines


def test_query_files_are_accessed_only_by_graph_package():
    violations = [
        f"{path.relative_to(PACKAGE_DIRECTORY)}:{line}"
        for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))
        if not path.is_relative_to(GRAPH_DIRECTORY)
        for line in find_query_access_lines(path.read_text(encoding="utf-8"))
    ]
    assert violations == []


def test_query_files_compile_without_deprecation_warnings(empty_workspace):
    address = empty_workspace._session.graph.address
    warnings = {}
    # Vasari's own driver has notifications turned off.
    with (
        neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as driver,
        driver.session(database=address.database) as session,
    ):
        for name in QUERY_NAMES:
            source = (CYPHER_DIRECTORY / f"{name}.cypher").read_text(encoding="utf-8")
            identifiers = dict.fromkeys(re.findall(r"__([A-Z]+)__", source), "Placeholder")
            text = load_statement(name, **identifiers).text
            summary = session.run(prepare_query_text(f"EXPLAIN\n{text}")).consume()
            for status in summary.gql_status_objects:
                if status.raw_classification == "DEPRECATION":
                    warnings[name] = status.status_description
    assert warnings == {}


def test_load_statement_quotes_identifiers_and_binds_other_parameters():
    statement = load_statement("analysis/read_edges", TYPE="SIMILAR_MY LAYER", ids=["w1"])
    assert "[edge:`SIMILAR_MY LAYER` " in statement.text
    assert statement.parameters == {"ids": ["w1"]}


@pytest.mark.parametrize("identifier", ["", "a`b", "a\\b", "a\nb"])
def test_load_statement_rejects_invalid_identifier(identifier):
    with pytest.raises(VasariError, match="cannot be the name"):
        load_statement("analysis/count_edges", TYPE=identifier)
