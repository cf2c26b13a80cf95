"""`layer add`, `layer list` and `layer remove`: manage custom layers."""

import logging
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.commands.analyze import analyze_collection
from vasari.errors import NotFound, TooLittleData, VasariError
from vasari.graph.analysis import read_state
from vasari.graph.custom_layers import (
    CustomLayer,
    clear_fitted_properties,
    delete_layer,
    read_custom_layers,
    read_layer_membership,
    read_layer_table,
    update_layer_definition,
)
from vasari.graph.layer_replacement import (
    commit_replacement,
    finish_layer_replacements,
    stage_vectors,
)
from vasari.pipeline.learning.layer_vectors import (
    find_missing_rows,
    impute_missing_vectors,
    merge_with_stored_vectors,
    read_source_vectors,
    write_selected_vectors,
)
from vasari.pipeline.learning.model_vectors import fill_from_model, load_model, stage_from_model
from vasari.pipeline.thumbnails import require_thumbnails
from vasari.records.path_types import PathLike
from vasari.registry.layers import LAYERS
from vasari.session.disk_space import require_disk_space
from vasari.session.session import Session
from vasari.text import format_examples, normalize_search_text

_MAX_NAME_LENGTH = 40
_NAME_PATTERN = re.compile(rf"[a-z0-9_]{{1,{_MAX_NAME_LENGTH}}}")
_DATABASE_BYTES_PER_VALUE = 9

logger = logging.getLogger(__name__)


def add_layer(
    session: Session,
    name: str,
    *,
    vectors: PathLike | pd.DataFrame | None,
    order: PathLike | None,
    encoding: str | None,
    model: PathLike | None,
    estimate_missing: bool,
    analyze: bool,
) -> pd.DataFrame:
    """Create or update the custom layer `name`, and return its row of `list_layers`."""
    _check_layer_name(name)
    if (vectors is None) == (model is None):
        received = "neither" if vectors is None else "both"
        raise VasariError(f"Give either `vectors=FILE` or `model=NAME`, got {received}.")
    if model is not None and (order or estimate_missing):
        raise VasariError("`order` and `estimate_missing` apply to `vectors`, not to `model`.")
    with session.lock_for_writing() as graph:
        finish_layer_replacements(graph)
        works = read_layer_membership(graph, name)
        if works.empty:
            raise TooLittleData("There are no works yet. Add some with `ingest(FOLDER)`.")
        existing_layer = read_custom_layers(graph).get(name)
        if vectors is None:
            _add_model_layer(session, name, os.fspath(model or ""), works, existing_layer)
        else:
            _add_vector_layer(
                session,
                name,
                vectors if isinstance(vectors, pd.DataFrame) else _resolve_path(vectors),
                works,
                existing_layer,
                order_path=_resolve_path(order) if order else None,
                encoding=encoding,
                estimate_missing=estimate_missing,
            )
        _reanalyze_if_stale(session, analyze=analyze)
    layers = list_layers(session, own=True)
    return layers[layers["layer"] == name].reset_index(drop=True)


def list_layers(session: Session, *, own: bool) -> pd.DataFrame:
    """Return one row per layer, or per custom layer if `own`. Stale weights become NaN."""
    layers = read_layer_table(session.graph, custom_only=own)
    return layers if read_state(session.graph).is_current else layers.assign(weight=np.nan)


def remove_layer(session: Session, name: str, *, analyze: bool) -> None:
    """Delete the custom layer `name` and, if `analyze`, repeat the last analysis without it."""
    with session.lock_for_writing() as graph:
        custom_layers = read_custom_layers(graph)
        if name in LAYERS and name not in custom_layers:
            raise VasariError(f"{name} is built in. Only your own layers can be removed.")
        if name not in custom_layers:
            names = ", ".join(custom_layers)
            hint = f"Yours are {names}." if names else "You have added none."
            raise NotFound(f"There is no layer {name!r}. {hint}")
        delete_layer(graph, name)
        logger.info("Removed the layer %s.", name)
        _reanalyze_if_stale(session, analyze=analyze and read_state(graph).run_id is not None)


def _add_model_layer(
    session: Session,
    name: str,
    source: str,
    works: pd.DataFrame,
    existing_layer: CustomLayer | None,
) -> None:
    """Embed the works that lack a vector, or all works if the model's weights have changed."""
    # os.path, unlike pathlib, accepts any text without raising.
    if os.path.isdir(directory := os.path.expanduser(source)):  # noqa: PTH111, PTH112
        source = str(Path(directory).resolve())
    if existing_layer and (existing_layer.kind, existing_layer.source) != ("model", source):
        raise _build_name_conflict_error(existing_layer)
    model = load_model(source, existing_layer.revision if existing_layer else None)
    if not (existing_layer and model.matches_probe(np.array(existing_layer.probe_vector))):
        require_thumbnails(session, works)
        _require_space_for_values(session, len(works) * len(model.probe))
        layer = CustomLayer(
            name, "model", source, revision=model.revision, probe_vector=model.probe.tolist()
        )
        if existing_layer:
            stage_from_model(session, name, model, works[works["has_vector"]])
        commit_replacement(session.graph, layer)
    fill_from_model(session, name, model)


def _add_vector_layer(
    session: Session,
    name: str,
    source: Path | pd.DataFrame,
    works: pd.DataFrame,
    existing_layer: CustomLayer | None,
    *,
    order_path: Path | None,
    encoding: str | None,
    estimate_missing: bool,
) -> None:
    """Add the vectors of `source` to the stored ones if they agree, and otherwise replace those."""
    graph = session.graph
    if existing_layer and existing_layer.kind != "vectors":
        raise _build_name_conflict_error(existing_layer)
    layer = CustomLayer(
        name,
        "vectors",
        source=str(source) if isinstance(source, Path) else None,
        order_path=str(order_path) if order_path else None,
        encoding=encoding,
        estimate_missing=estimate_missing,
    )
    new_vectors, unmatched_names = read_source_vectors(source, order_path, works, encoding)
    if unmatched_names:
        logger.warning("No single work matches %s.", format_examples(unmatched_names, "row"))
    merged_vectors = None
    if existing_layer:
        merged_vectors = merge_with_stored_vectors(graph, name, works, new_vectors)
        if merged_vectors is None:
            logger.info("These vectors differ from those of %s, and would replace them all.", name)
    vectors = new_vectors if merged_vectors is None else merged_vectors
    is_estimated = find_missing_rows(vectors)
    vectors = impute_missing_vectors(graph, layer, works, vectors)
    if len(works) > 1 and not np.ptp(vectors, axis=0).any():
        raise VasariError("Every work has the same vector, which would make an empty layer.")
    if merged_vectors is None:
        _require_space_for_values(session, vectors.size)
        if existing_layer:
            stage_vectors(graph, name, works["id"].tolist(), vectors, is_estimated)
        commit_replacement(graph, layer)
        is_selected = ~works["has_vector"].to_numpy()
        stored_count = len(works)
    else:
        update_layer_definition(graph, layer)
        replaces_estimate = works["is_estimated"].to_numpy() & ~is_estimated
        if replaces_estimate.any():
            clear_fitted_properties(graph, name)
        is_selected = replaces_estimate | ~works["has_vector"].to_numpy()
        stored_count = int(is_selected.sum())
    write_selected_vectors(
        graph, name, works, vectors, is_selected=is_selected, is_estimated=is_estimated
    )
    logger.info("Stored %s vectors of %s numbers.", f"{stored_count:,}", vectors.shape[1])


def _reanalyze_if_stale(session: Session, *, analyze: bool) -> None:
    """Repeat a stale analysis with its settings if `analyze`, and otherwise log a reminder."""
    state = read_state(session.graph)
    if state.is_current:
        return
    if analyze:
        analyze_collection(session)
    else:
        logger.info("Run `analyze()` to bring the scores up to date.")


def _require_space_for_values(session: Session, value_count: int) -> None:
    database_bytes = value_count * _DATABASE_BYTES_PER_VALUE
    require_disk_space(session, database_bytes=database_bytes, file_bytes=0)


def _check_layer_name(name: str) -> None:
    if name in LAYERS:
        raise VasariError(f"{name} is a built-in layer. Choose another name, such as my_{name}.")
    if not _NAME_PATTERN.fullmatch(name):
        suggestion = normalize_search_text(name).replace(" ", "_")[:_MAX_NAME_LENGTH]
        if not suggestion or suggestion in LAYERS:
            suggestion = "my_layer"
        raise VasariError(
            f"{name!r} cannot name a layer: use up to {_MAX_NAME_LENGTH} lower-case letters, "
            f"digits and underscores, as in {suggestion}."
        )


def _build_name_conflict_error(layer: CustomLayer) -> VasariError:
    return VasariError(
        f"The layer {layer.name} holds vectors from {layer.source or 'a table'}. Choose another "
        f"name, or run `layer.remove({layer.name!r})` first."
    )


def _resolve_path(path: PathLike) -> Path:
    return Path(path).expanduser().resolve()
