"""The changes that bring the stored artist nodes in line with a new resolution."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from vasari.graph.artists import ArtistChange
from vasari.graph.connection import Row
from vasari.graph.entry_serialization import drop_nulls
from vasari.pipeline.ingest.artist_succession import allocate_free_id
from vasari.pipeline.ingest.field_merge import describe_conflict, merge_properties
from vasari.pipeline.linking.node_facts import get_linked_properties
from vasari.records.catalogue import Artist
from vasari.registry.scores import STABILITY_PREFIX

_LIFE_KEYS = ("birth", "death")
_BOOKKEEPING_KEYS = ("id", "given", "linked")

logger = logging.getLogger(__name__)


def describe_artist_node(node: Row) -> Artist:
    """Return the artist that the properties `node` describe, for a node that no credit names."""
    birth, death = (node[key] if isinstance(node.get(key), int) else None for key in _LIFE_KEYS)
    return Artist(node["id"], str(node.get("name", node["id"])), birth, death)


def plan_artist_changes(
    nodes: Mapping[str, Row],
    baselines: Mapping[str, Artist],
    successors: Mapping[str, Artist],
    resolved_ids: Iterable[str],
) -> list[ArtistChange]:
    """List the nodes to rename, merge or update.

    Parameters
    ----------
    nodes
        The properties of every artist node, by id.
    baselines
        The artists as the stored credits name them, by id.
    successors
        The result of `find_successors`.
    resolved_ids
        The ids of all artists of the new resolution.
    """
    node_ids_by_artist = defaultdict(list)
    for node_id, artist in successors.items():
        node_ids_by_artist[artist].append(node_id)
    changes = []
    for artist, node_ids in node_ids_by_artist.items():
        node_ids.sort(key=lambda node_id: node_id != artist.id)
        properties = _merge_nodes([nodes[node_id] for node_id in node_ids], baselines, artist)
        if properties or node_ids != [artist.id]:
            changes.append(ArtistChange(node_ids, artist.id, properties))
    displaced_ids = (nodes.keys() - successors.keys()) & (used_ids := set(resolved_ids))
    used_ids.update(nodes)
    for node_id in sorted(displaced_ids):
        free_id = allocate_free_id(describe_artist_node(nodes[node_id]), used_ids)
        changes.append(ArtistChange([node_id], free_id, {}))
    return changes


def _merge_nodes(nodes: Sequence[Row], baselines: Mapping[str, Artist], artist: Artist) -> Row:
    """Return the properties to set on the first of `nodes`, which replaces the others."""
    node, *merged_nodes = nodes
    linked_properties = get_linked_properties(node)
    current = {key: value for key, value in node.items() if key not in linked_properties}
    baseline, supplied = _get_baseline(node, baselines), _list_catalogue_values(artist)
    result = merge_properties(current, baseline, supplied)
    if node["id"] in baselines:
        for key in result.conflicting_keys:
            conflict = describe_conflict(key, current.get(key), supplied[key], baseline.get(key))
            logger.warning("%s: %s.", artist.name, conflict)
    properties = current | result.changes
    for merged_node in merged_nodes:
        logger.info("The artist %s is merged into %s.", merged_node.get("name"), artist.name)
        _copy_user_properties(
            merged_node, _get_baseline(merged_node, baselines), properties, artist
        )
    # A corrected date is not listed, which makes it the user's.
    properties["given"] = [
        key for key in _LIFE_KEYS if supplied[key] and properties.get(key) == supplied[key]
    ]
    return {key: value for key, value in properties.items() if node.get(key) != value}


def _copy_user_properties(node: Row, baseline: Row, target: Row, artist: Artist) -> None:
    """Copy what the user set on `node` to `target`, with a suffix if `target` has another value."""
    vasari_keys = {*_BOOKKEEPING_KEYS, *get_linked_properties(node)}
    for key, value in node.items():
        if key in vasari_keys or key.startswith(STABILITY_PREFIX) or value == baseline.get(key):
            continue
        new_key = key
        while target.get(new_key) not in (None, value):
            new_key += "_" + node["id"].replace("-", "_")
        if new_key != key:
            logger.warning(
                "%s already has a value for %s, so that of %s is kept as %s.",
                *(artist.name, key, node.get("name"), new_key),
            )
        target[new_key] = value


def _get_baseline(node: Row, baselines: Mapping[str, Artist]) -> Row:
    """Return the catalogue's values as they were last applied to `node`."""
    if node["id"] in baselines and "given" in node:
        return drop_nulls(_list_catalogue_values(baselines[node["id"]]))
    return drop_nulls({key: node.get(key) for key in ("name", *node.get("given", ()))})


def _list_catalogue_values(artist: Artist) -> Row:
    return {"name": artist.name, "birth": artist.birth, "death": artist.death}
