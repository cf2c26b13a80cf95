"""In-memory RDF store that is parsed without network access and queried by local names."""

import json
import re
from collections import defaultdict
from typing import Any

import rdflib
from rdflib.term import Node

from vasari.errors import CatalogueError
from vasari.ingest.log_suppression import suppress_log_messages

RDF_TAG = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}RDF"
MAX_TURTLE_BYTES = 200_000_000
"""Maximum decompressed size of one Turtle or N-Triples file."""

_BASE_URI = "relative://document/"
_CRM_TERM = re.compile(r"([EP]\d+[abi]?)(?:_|$)")
_CRM_PROPERTY = re.compile(r"P\d+i?")


def get_local_name(term: Node) -> str:
    """Return the local name of the URI `term`.

    A CIDOC-CRM term is reduced to its code, because publishers spell the rest inconsistently.

    >>> get_local_name(rdflib.URIRef("http://erlangen-crm.org/current/P108i_was_produced_by"))
    'P108i'
    """
    name = re.split(r"[/#]", str(term))[-1]
    match = _CRM_TERM.match(name)
    return match[1] if match else name


class TripleStore:
    """Triples indexed by node and by the local name of the predicate.

    A CIDOC-CRM property is also indexed under its inverse: P108 and P108i are both available,
    whichever the file uses.
    """

    def __init__(self) -> None:
        self._objects: defaultdict[tuple[Node, str], set[Node]] = defaultdict(set)
        self._subjects: defaultdict[tuple[Node, str], set[Node]] = defaultdict(set)
        self._instances: defaultdict[str, set[Node]] = defaultdict(set)

    def add_document(self, data: bytes | str, syntax: str) -> None:
        """Parse `data` in the rdflib format `syntax`, and add its triples."""
        graph = rdflib.Graph(store="SimpleMemory" if syntax != "json-ld" else "default")
        try:
            # rdflib logs a traceback for an invalid date such as 1885-31-12.
            with suppress_log_messages("rdflib.term"):
                graph.parse(data=data, format=syntax, publicID=_BASE_URI)
        except Exception as error:  # rdflib's parsers have no common exception type
            reason = " ".join(str(error).split())[:200]
            raise CatalogueError(f"it is not valid RDF ({reason})") from error
        for subject, predicate, value in graph:
            name = get_local_name(predicate)
            if predicate == rdflib.RDF.type:
                self._instances[get_local_name(value)].add(subject)
                continue
            self._objects[subject, name].add(value)
            self._subjects[value, name].add(subject)
            if _CRM_PROPERTY.fullmatch(name):
                inverse_name = name[:-1] if name[-1] == "i" else f"{name}i"
                self._objects[value, inverse_name].add(subject)

    def add_json_ld(self, document: dict[str, Any]) -> None:
        """Add the triples of `document`. Raise `CatalogueError` if it has a remote context."""
        _reject_remote_contexts(document)
        self.add_document(json.dumps(document), "json-ld")

    def find_instances(self, *type_names: str) -> list[Node]:
        """Return the nodes whose ``rdf:type`` is any of `type_names`, sorted."""
        nodes = {node for name in type_names for node in self._instances.get(name, ())}
        return sorted(nodes, key=str)

    def has_type(self, node: Node, *type_names: str) -> bool:
        """Check whether an ``rdf:type`` of `node` is among `type_names`."""
        return any(node in self._instances.get(name, ()) for name in type_names)

    def follow_path(self, start: Node | list[Node], *path: str) -> list[Node]:
        """Return the distinct nodes reached from `start` along the predicates in `path`.

        A step may list alternatives, as in ``"label|prefLabel"``. Among the values of one
        predicate of one node, English literals come first.
        """
        nodes = start if isinstance(start, list) else [start]
        for step in path:
            nodes = [
                value
                for name in step.split("|")
                for node in nodes
                for value in sorted(self._objects.get((node, name), ()), key=_get_language_sort_key)
            ]
        return list(dict.fromkeys(nodes))

    def find_subjects(self, node: Node, predicate_name: str) -> list[Node]:
        """Return the subjects of the triples with `predicate_name` and the object `node`."""
        return sorted(self._subjects.get((node, predicate_name), ()), key=str)

    def get_literals(self, start: Node | list[Node], *path: str) -> list[str]:
        """Return the non-blank literals at `path` from `start`."""
        return [
            text
            for node in self.follow_path(start, *path)
            if isinstance(node, rdflib.Literal) and (text := str(node).strip())
        ]

    def get_literal(self, start: Node | list[Node], *path: str) -> str | None:
        """Return the first result of `get_literals`, or None if there is none."""
        return next(iter(self.get_literals(start, *path)), None)

    def get_uris(self, start: Node | list[Node], *path: str) -> list[str]:
        """Return the URIs at `path` from `start`."""
        return [uri for node in self.follow_path(start, *path) if (uri := get_node_uri(node))]


def get_node_uri(node: Node) -> str | None:
    """Return the URI of `node` as the file spells it, or None for a literal or a blank node."""
    return str(node).removeprefix(_BASE_URI) if isinstance(node, rdflib.URIRef) else None


def _get_language_sort_key(node: Node) -> tuple[bool, str]:
    """Return a key that sorts English literals first, and otherwise by text."""
    return not (getattr(node, "language", None) or "").startswith("en"), str(node)


def _reject_remote_contexts(value: Any, is_context: bool = False) -> None:
    """Raise if `value` references a context by URI, which rdflib would download or open."""
    if isinstance(value, dict):
        for key, item in value.items():
            _reject_remote_contexts(item, key in ("@context", "@import"))
    elif isinstance(value, list):
        for item in value:
            _reject_remote_contexts(item, is_context)
    elif is_context and isinstance(value, str):
        raise CatalogueError(
            f"its JSON-LD context is at {value}, and reading a file never uses the network. "
            "Embed the context in the file, or convert the file to Turtle"
        )
