"""Write docs/api.md from the signatures and NumPy docstrings of the public API."""

import inspect
import re
import textwrap
from annotationlib import Format
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import vasari
from vasari import errors
from vasari.api.database import Database
from vasari.api.decisions import Decisions
from vasari.api.layers import Layers
from vasari.api.learning import Learning
from vasari.api.studies import Studies
from vasari.commands.explain import Explanation
from vasari.commands.export import ExportResult
from vasari.pipeline.linking.report import LinkReport
from vasari.studies.result import Study

PAGE_PATH = Path(__file__).resolve().parents[1] / "docs" / "api.md"
INTRODUCTION = """# Python API

<!-- Written by scripts/api_reference.py. -->

Every function and method, with its parameters and the columns that it returns.
[Python](python.md) has an example to start from.
"""
FUNCTION_NAMES = ("open", "check", "features", "fetch")
METHOD_GROUPS = {
    "workspace": vasari.Workspace,
    "workspace.decide": Decisions,
    "workspace.study": Studies,
    "workspace.layer": Layers,
    "workspace.learn": Learning,
    "workspace.db": Database,
}
RESULT_CLASSES = (Study, Explanation, LinkReport, ExportResult)
_SECTION_HEADER = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


def iter_public_callables() -> Iterator[tuple[str, Callable[..., Any]]]:
    """Yield each public function and method, with the name by which users call it."""
    for name in FUNCTION_NAMES:
        yield f"vasari.{name}", getattr(vasari, name)
    for prefix, cls in METHOD_GROUPS.items():
        for name in dict.fromkeys(name for base in cls.__mro__ for name in vars(base)):
            if not name.startswith("_") and inspect.isfunction(method := getattr(cls, name)):
                yield f"{prefix}.{name}", method


def list_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Return the parameters of `function`, without `self`."""
    signature = inspect.signature(function, annotation_format=Format.STRING)
    return [parameter for parameter in signature.parameters.values() if parameter.name != "self"]


def parse_docstring(item: object) -> tuple[str, dict[str, str]]:
    """Return the summary of the NumPy docstring of `item`, and its sections by title."""
    summary, *parts = _SECTION_HEADER.split(inspect.getdoc(item) or "")
    return summary.strip(), dict(zip(parts[::2], parts[1::2], strict=True))


def parse_entries(section: str) -> list[tuple[str, str]]:
    """Return the unindented terms of `section`, each with its indented description."""
    entries = (entry.partition("\n") for entry in re.split(r"\n+(?=\S)", section.strip()))
    return [(term.partition(" : ")[0], " ".join(text.split())) for term, _, text in entries]


def render_reference() -> str:
    """Return the text of docs/api.md."""
    blocks = [INTRODUCTION, "## Functions\n"]
    groups = dict(METHOD_GROUPS)
    for name, function in iter_public_callables():
        if cls := groups.pop(prefix := name.rpartition(".")[0], None):
            blocks += [f"## {prefix}\n", *_render_docstring(cls), *_render_properties(cls)]
        blocks += [f"### {name}\n", _render_signature(name, function)]
        blocks += _render_docstring(function)
    blocks.append("## Classes\n")
    for cls in (*RESULT_CLASSES, vasari.CompressionEnsemble):
        blocks += [f"### {cls.__name__}\n", *_render_docstring(cls)]
    rows = [
        (f"vasari.errors.{name}", inspect.getdoc(cls) or "")
        for name, cls in vars(errors).items()
        if inspect.isclass(cls)
    ]
    return "\n".join([*blocks, "## Errors\n", _render_table("Error", rows)])


def _render_signature(name: str, function: Callable[..., Any]) -> str:
    parameters = [each.replace(annotation=each.empty) for each in list_parameters(function)]
    call = textwrap.fill(f"{name}{inspect.Signature(parameters)}", 96, subsequent_indent="    ")
    return f"```text\n{call}\n```\n"


def _render_properties(cls: type) -> list[str]:
    rows = [
        (name, inspect.getdoc(member) or "")
        for name, member in vars(cls).items()
        if isinstance(member, property) and not name.startswith("_")
    ]
    return [_render_table("Property", rows)] if rows else []


def _render_docstring(item: object) -> Iterator[str]:
    summary, sections = parse_docstring(item)
    yield f"{summary}\n"
    for title, section in sections.items():
        if title in ("Parameters", "Attributes"):
            yield _render_table(title.removesuffix("s"), parse_entries(section))
        elif title in ("Returns", "Raises"):
            for term, text in parse_entries(section):
                yield f"**{title}** `{term}`. {text}\n"
        elif title == "Examples":
            yield f"```pycon\n{section.strip()}\n```\n"
        else:
            yield f"**{title}.** {section.strip()}\n"


def _render_table(header: str, rows: list[tuple[str, str]]) -> str:
    lines = [f"| `{term}` | {' '.join(text.split()).replace('|', '\\|')} |" for term, text in rows]
    return "\n".join([f"| {header} | Meaning |", "|---|---|", *lines, ""])


if __name__ == "__main__":
    PAGE_PATH.write_text(render_reference(), encoding="utf-8")
