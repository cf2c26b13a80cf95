"""The `link` command for external nodes: a museum's graph in the same Neo4j database."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache

import pandas as pd

from vasari.analytics.record_linkage.collection_index import normalize_identifier
from vasari.errors import NotFound
from vasari.graph.links import ExternalLink, read_external_nodes, write_external_links
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.identifiers import extract_authority_ids, strip_float_suffix
from vasari.pipeline.linking.result_tables import build_sources_table
from vasari.pipeline.linking.state import LinkState
from vasari.session.session import Session

logger = logging.getLogger(__name__)

_SOURCE_PREFIX = "graph:"
"""Prefix of the source name of an external label."""

_FREE_TEXT_PROPERTIES = ("name", "title")
_IDENTIFYING_PROPERTIES = ("accession_number", "wikidata_id", "ulan_id", "file", "name")
_PROPERTY_BY_SCHEME = {
    "accession": "accession_number",
    "wikidata": "wikidata_id",
    "ulan": "ulan_id",
}
_MAX_LOGGED_VALUES = 20


def link_nodes(session: Session, label: str, key: str, *, by: str | None = None) -> pd.DataFrame:
    """Add ``SAME_AS`` edges from works or artists to external nodes that have the same key value.

    The edges replace those previously added for `label`. A value that several external nodes share
    is logged and not linked.

    See `vasari.Workspace.link_nodes`.

    Raises
    ------
    NotFound
        If `label`, `key` or `by` does not occur, or no value matches. Nothing is changed.
    """
    with session.lock_for_writing() as graph:
        state = LinkState(graph)
        external_nodes = read_external_nodes(graph, label, key)
        elements_by_value = defaultdict(list)
        for node in external_nodes:
            if node.key_value is not None:
                elements_by_value[_normalize_key_value(node.key_value)].append(node.element_id)
        if not elements_by_value:
            raise NotFound(
                f"No node labelled {label} has the property {key}."
                if external_nodes
                else f"The database has no nodes labelled {label}, other than Vasari's own."
            )
        property_name, values_by_subject = _select_property(state, elements_by_value, key, by)
        if elements_by_value.keys().isdisjoint(values_by_subject.values()):
            compared_values = f"the {property_name}" if by else "an identifier"
            raise NotFound(
                f"No {key} of a {label} node (such as {next(iter(elements_by_value))[:60]}) equals "
                f"{compared_values} of a work or artist, so nothing was changed. "
                "Name the property to compare with `by`."
            )
        links, ambiguous_values = _match_values(
            values_by_subject, elements_by_value, property_name, key
        )
        source = _SOURCE_PREFIX + label
        write_external_links(graph, source, links)
        logger.info(
            "Compared the property %s with the %s of %d %s nodes.",
            property_name,
            key,
            len(external_nodes),
            label,
        )
        if ambiguous_values:
            logger.warning(
                "Not linked, because several nodes have the same value: %s.",
                ", ".join(sorted(ambiguous_values)[:_MAX_LOGGED_VALUES]),
            )
        return build_sources_table(state, state.compute_result(), [source])


def _normalize_key_value(value: object) -> str:
    """Normalize `value` so that 1929, "1929" and 1929.0 are equal, as are an id and its URI."""
    if authority_ids := extract_authority_ids([value]):
        return normalize_identifier(authority_ids[0].partition(":")[2])
    return normalize_identifier(strip_float_suffix(str(value)))


def _iter_identifying_values(state: LinkState, subject_id: str) -> Iterator[tuple[str, object]]:
    """Yield ``(property_name, value)`` for each value that may identify the subject."""
    node = state.nodes[subject_id]
    for property_name in _IDENTIFYING_PROPERTIES:
        if property_name in node:
            yield property_name, node[property_name]
    for identifier in sorted(state.index.subjects[subject_id].ids):
        scheme, _, value = identifier.partition(":")
        yield _PROPERTY_BY_SCHEME.get(scheme, "object_id"), value


def _select_property(
    state: LinkState, external_values: Collection[str], key: str, by: str | None
) -> tuple[str, dict[str, str]]:
    """Return the property that matches most `external_values`, and its value by subject id."""
    candidates: defaultdict[str, dict[str, str]] = defaultdict(dict)
    requested_name, normalize_name = normalize_header(by or key), cache(normalize_header)
    for subject_id in state.index.subjects:
        for name, value in state.nodes[subject_id].items():
            if normalize_name(name).removeprefix("catalogue") == requested_name or name == by:
                candidates[name][subject_id] = _normalize_key_value(value)
        for name, value in _iter_identifying_values(state, subject_id):
            if by is None or normalize_name(name) == requested_name:
                candidates[name][subject_id] = _normalize_key_value(value)
    if not candidates:
        raise NotFound(f"No work or artist in the workspace has the property {by or key}.")
    best_name = max(
        candidates,
        key=lambda name: sum(value in external_values for value in candidates[name].values()),
    )
    return best_name, candidates[best_name]


def _match_values(
    values_by_subject: dict[str, str],
    elements_by_value: dict[str, list[str]],
    property_name: str,
    key: str,
) -> tuple[list[ExternalLink], set[str]]:
    """Return the unambiguous links, and the values that match ambiguously.

    A value is ambiguous if several external nodes have it. A name or a title is also ambiguous if
    several subjects have it.
    """
    is_free_text = property_name in _FREE_TEXT_PROPERTIES
    method, confidence = f"{property_name} = {key}", 0.9 if is_free_text else 1.0
    subject_counts = Counter(values_by_subject.values())
    links, ambiguous_values = [], set()
    for subject_id, value in values_by_subject.items():
        if not (element_ids := elements_by_value.get(value)):
            continue
        if len(element_ids) > 1 or (is_free_text and subject_counts[value] > 1):
            ambiguous_values.add(value)
        else:
            links.append(ExternalLink(subject_id, element_ids[0], method, confidence))
    return links, ambiguous_values
