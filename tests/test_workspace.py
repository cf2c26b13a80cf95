"""The public API has real signatures and complete docstrings."""

import inspect
import re
from pathlib import Path

import pytest

import vasari
from scripts.api_reference import (
    iter_public_callables,
    list_parameters,
    parse_docstring,
    parse_entries,
)

CALLABLES = dict(iter_public_callables())


@pytest.mark.parametrize("name", CALLABLES)
def test_docstring_lists_every_parameter_and_result(name):
    function = CALLABLES[name]
    _, sections = parse_docstring(function)
    terms = [term for term, _ in parse_entries(sections.get("Parameters", ""))]
    documented_names = set(re.findall(r"\w+", " ".join(terms)))
    assert documented_names == {parameter.name for parameter in list_parameters(function)}
    returns_none = inspect.signature(function).return_annotation in (None, "None")
    assert returns_none != ("Returns" in sections)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("status", ()),
        ("rank", ("works",)),
        ("rank", ("artists",)),
        ("rank", ("layers",)),
        ("why", ("shards 1926",)),
        ("similar", ("shards 1926",)),
        ("duplicates", ()),
        ("influences", ()),
        ("path", ("Grids", "Veils")),
        ("cookbook", ()),
        ("links", ()),
        ("link_sources", ()),
        ("link_doubts", ()),
        ("link_conflicts", ()),
    ],
)
def test_docstring_lists_every_returned_column(demo_workspace, name, arguments):
    method = getattr(demo_workspace, name)
    documented_columns = set(re.findall(r"`(\w+)`", parse_docstring(method)[1]["Returns"]))
    assert set(method(*arguments).columns) - documented_columns == set()


def test_version_matches_citation_file_and_changelog():
    root = Path(__file__).parents[1]
    assert f"\nversion: {vasari.__version__}\n" in (root / "CITATION.cff").read_text("utf-8")
    assert f"\n## {vasari.__version__}\n" in (root / "CHANGELOG.md").read_text("utf-8")
