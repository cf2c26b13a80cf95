"""The `export` command: write the workspace in file formats that other programs read."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vasari.commands.cite import build_citation, read_public_model
from vasari.commands.pyg import convert_analysis, save_hetero_data
from vasari.errors import NotAnalysed, NotFound, VasariError
from vasari.file_output import OutputPolicy
from vasari.graph.analysis import read_state
from vasari.graph.exports.graphml import write_graphml
from vasari.graph.exports.linked_art import IRI_PATTERN, LinkedArtBuilder, write_json_ld
from vasari.graph.exports.linked_art_patterns import JsonObject
from vasari.graph.exports.multiplex import MULTIPLEX_FILENAMES, write_multiplex
from vasari.graph.exports.source import ExportSource
from vasari.graph.exports.tabular import ANALYSIS_TABLES, TABLES, export_table
from vasari.graph.exports.turtle import write_turtle
from vasari.metadata_files import write_metadata_file
from vasari.output_records import hash_file
from vasari.pipeline.bundle.writer import write_bundle
from vasari.pipeline.linking.node_facts import extract_standard_facts
from vasari.progress import create_progress_bar
from vasari.provenance import get_provenance
from vasari.records.analysis import AnalysisState
from vasari.records.path_types import PathLike
from vasari.registry.layers import COMBINED_LAYER
from vasari.session.analysis_state import require_current_state
from vasari.session.filters import NO_FILTERS, FilterOptions, NameFilter, to_name_list
from vasari.session.publication import find_hidden_ids
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import normalize_search_text

logger = logging.getLogger(__name__)

EXPORT_FORMATS = ("linked-art", "turtle", "graphml", "multiplex", "parquet", "csv", "pyg", "bundle")
DEFAULT_BASE_IRI = "urn:vasari:"

_FORMAT_ALIASES = {
    **dict.fromkeys(("jsonld", "json-ld", "json", "linkedart"), "linked-art"),
    **dict.fromkeys(("ttl", "rdf"), "turtle"),
    **dict.fromkeys(("muxviz", "pymnet"), "multiplex"),
    "gephi": "graphml",
}
_FORMATS_BY_SUFFIX = {
    ".jsonld": "linked-art",
    ".json": "linked-art",
    ".ttl": "turtle",
    ".graphml": "graphml",
    ".parquet": "parquet",
    ".csv": "csv",
    ".pt": "pyg",
    ".zip": "bundle",
}
_TABLE_FORMATS = ("parquet", "csv")
_RDF_FORMATS = ("linked-art", "turtle")
_FORMATS_WITH_METADATA = ("turtle", "graphml", "parquet")
_FORMATS_REQUIRING_SCORES = ("multiplex", "pyg")


@dataclass(frozen=True)
class ExportResult:
    """The `files` that an export wrote, and the `counts` of works, edges or rows in them."""

    files: list[Path]
    counts: dict[str, int]


@dataclass(frozen=True)
class _ExportPlan:
    """The output files, and a function that writes them into a temporary directory."""

    output_directory: Path
    filenames: Sequence[str]
    write_files: Callable[[ExportSource, Path], Counter[str]]


def export_workspace(
    session: Session,
    path: PathLike,
    format: str | None = None,  # noqa: A002
    *,
    table: NameFilter = None,
    layer: NameFilter = None,
    base: str = DEFAULT_BASE_IRI,
    filters: FilterOptions = NO_FILTERS,
    include_excluded: bool = False,
    overwrite: bool = False,
) -> ExportResult:
    """Export the collection and its analysis. An analysis that is not current is omitted.

    See `vasari.Workspace.export`.

    Raises
    ------
    NotAnalysed
        If the analysis is not current, and `layer` is given or the export would be empty.
    VasariError
        If the arguments conflict, a file may not be replaced, or the workspace
        changes during the export.
    """
    output_path = Path(path).expanduser()
    export_format = _resolve_format(output_path, format)
    table_names, layer_names = to_name_list(table), to_name_list(layer)
    if table_names and export_format not in _TABLE_FORMATS:
        raise VasariError(
            f"`table` applies only to Parquet and CSV, but the format is {export_format}."
        )
    if layer_names and export_format in (*_RDF_FORMATS, "pyg", "bundle"):
        raise VasariError(
            "`layer` applies only to GraphML, the multiplex and tables, but the format is "
            f"{export_format}."
        )
    policy = OutputPolicy("export", overwrite)
    if export_format == "bundle":
        if names := filters.list_given_names() + ["include_excluded"] * include_excluded:
            raise VasariError(
                f"`{names[0]}` does not apply to a bundle, which holds every work that the scores "
                "depend on, and no excluded one."
            )
        return _export_bundle(session, output_path, policy)
    plan = _plan_export(session, export_format, output_path, table_names, base)
    with policy.write_files(plan.output_directory, plan.filenames) as temporary_directory:
        source = _open_source(session, export_format, layer_names, filters, include_excluded)
        counts = plan.write_files(source, temporary_directory)
        _check_unchanged(session, source.state)
        provenance = get_provenance()
    paths = [plan.output_directory / name for name in plan.filenames]
    if export_format not in _FORMATS_WITH_METADATA:
        for written_path in paths:
            write_metadata_file(written_path, provenance, policy)
    return ExportResult(paths, dict(counts))


def _export_bundle(session: Session, path: Path, policy: OutputPolicy) -> ExportResult:
    with policy.write_file(path) as temporary_path:
        analysis, citation = StoredAnalysis(session), build_citation(session)
        counts = write_bundle(
            analysis,
            temporary_path,
            model=read_public_model(session.graph),
            methods_text=f"{citation}\n\n{citation.bibtex}",
        )
        _check_unchanged(session, analysis.state)
    logger.info("The bundle's SHA-256, which `run()` also prints, is %s.", hash_file(path))
    return ExportResult([path], dict(counts))


def _check_unchanged(session: Session, state: AnalysisState) -> None:
    if read_state(session.graph) != state:
        raise VasariError("The workspace changed during the export. Run it again.")


def _resolve_format(path: Path, requested_format: str | None) -> str:
    """Return the format that `requested_format` or the suffix of `path` names. They must agree."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix in (".xlsx", ".xls"):
        raise VasariError(f"Cannot write a workbook. Export {path.stem}.csv, which Excel opens.")
    export_format = suffix_format = _FORMATS_BY_SUFFIX.get(suffix)
    if requested_format:
        export_format = _FORMAT_ALIASES.get(requested_format.lower(), requested_format.lower())
    if export_format is None or export_format not in EXPORT_FORMATS:
        problem = (
            f"There is no format {requested_format!r}."
            if requested_format
            else f"Cannot infer the format from {path}."
        )
        raise VasariError(
            f"{problem} End the file name in {', '.join(_FORMATS_BY_SUFFIX)}, or set `format` to "
            f"one of {', '.join(EXPORT_FORMATS)}."
        )
    if suffix_format and suffix_format != export_format:
        raise VasariError(
            f"{path} has the extension of {suffix_format}, but `format` is {export_format}."
        )
    return export_format


def _plan_export(
    session: Session, export_format: str, path: Path, table_names: Sequence[str], base: str
) -> _ExportPlan:
    if export_format == "multiplex":
        return _ExportPlan(path, MULTIPLEX_FILENAMES, write_multiplex)
    if export_format in _TABLE_FORMATS:
        return _plan_tables(session, export_format, path, table_names)
    if export_format in _RDF_FORMATS:
        return _plan_rdf(export_format, path, base)

    def write_file(source: ExportSource, directory: Path) -> Counter[str]:
        if export_format == "graphml":
            return write_graphml(source, directory / path.name)
        data = convert_analysis(StoredAnalysis(session), source.hidden_ids)
        save_hetero_data(data, directory / path.name)
        return Counter()

    return _ExportPlan(path.parent, [path.name], write_file)


def _plan_rdf(export_format: str, path: Path, base: str) -> _ExportPlan:
    if not IRI_PATTERN.fullmatch(base):
        raise VasariError(
            f"`base` must be an IRI, such as https://museum.example/id/, got {base!r}."
        )
    base_iri = base if base.endswith(("/", "#", ":")) else f"{base}/"
    write_records = write_turtle if export_format == "turtle" else write_json_ld

    def write_file(source: ExportSource, directory: Path) -> Counter[str]:
        counts = Counter[str]()
        records = LinkedArtBuilder(source, base_iri, extract_standard_facts).iter_records()
        write_records(_count_records(records, counts), directory / path.name)
        if export_format == "turtle" and (provenance := get_provenance()):
            with (directory / path.name).open("a", encoding="utf-8", newline="\n") as file:
                file.write(f"# {provenance.format_text()}\n")
        return counts

    return _ExportPlan(path.parent, [path.name], write_file)


def _count_records(records: Iterator[JsonObject], counts: Counter[str]) -> Iterator[JsonObject]:
    """Yield `records`, while showing progress and adding the works and artists to `counts`."""
    with create_progress_bar("Exporting", None, "records") as progress:
        for record in records:
            if record["type"] in ("HumanMadeObject", "Person"):
                counts["artists" if record["type"] == "Person" else "works"] += 1
            progress.update()
            yield record


def _plan_tables(
    session: Session, export_format: str, path: Path, table_names: Sequence[str]
) -> _ExportPlan:
    names = list(dict.fromkeys(map(_normalize_table_name, table_names)))
    if unknown_names := [name for name in names if name not in TABLES]:
        raise NotFound(
            f"There is no table {unknown_names[0]!r}. The tables are {', '.join(TABLES)}."
        )
    if path.suffix.lower() == f".{export_format}" and not path.is_dir():
        if len(names) > 1:
            raise VasariError(
                f"{path} can hold one table. Name a directory, with `format='{export_format}'`."
            )
        stem = _normalize_table_name(path.stem)
        names = names or [stem if stem in TABLES else "works"]
        output_directory, filenames = path.parent, {names[0]: path.name}
    else:
        output_directory = path
        filenames = {name: f"{name}.{export_format}" for name in names or TABLES}
    if names and set(names) <= ANALYSIS_TABLES.keys():
        require_current_state(session.graph)

    def write_tables(source: ExportSource, directory: Path) -> Counter[str]:
        return Counter(
            {
                name: export_table(source, name, directory / filename)
                for name, filename in filenames.items()
            }
        )

    return _ExportPlan(output_directory, list(filenames.values()), write_tables)


def _normalize_table_name(name: str) -> str:
    return normalize_search_text(name).replace(" ", "_")


def _open_source(
    session: Session,
    export_format: str,
    layer_names: Sequence[str],
    filters: FilterOptions,
    include_excluded: bool,
) -> ExportSource:
    """Select the data to export. Raise if the export requires scores and there are none."""
    require_scores = export_format in _FORMATS_REQUIRING_SCORES
    try:
        analysis = StoredAnalysis(session, require_scores=require_scores)
    except NotAnalysed as error:
        if layer_names or require_scores:
            raise
        logger.warning("Scores, similarities and computed influences are left out. %s", error)
        hidden_ids = find_hidden_ids(
            session.graph, None, include_excluded=include_excluded, filters=filters
        )
        return ExportSource(session.graph, read_state(session.graph), hidden_ids=hidden_ids)
    hidden_ids = find_hidden_ids(
        session.graph, analysis, include_excluded=include_excluded, filters=filters
    )
    layers = list(dict.fromkeys(map(analysis.resolve_layer_name, layer_names)))
    layers = layers or _select_default_layers(analysis, export_format)
    state = analysis.state
    if state.unscored_reason or export_format in _RDF_FORMATS:
        return ExportSource(session.graph, state, layers, hidden_ids=hidden_ids)
    scored_ids, networks = analysis.omit_works(hidden_ids)
    return ExportSource(session.graph, state, layers, scored_ids, networks, hidden_ids)


def _select_default_layers(analysis: StoredAnalysis, export_format: str) -> list[str]:
    if export_format == "graphml":
        return [name for name in analysis.layers if name == COMBINED_LAYER]
    if export_format == "multiplex":
        return [name for name, layer in analysis.layers.items() if not layer.members]
    return list(analysis.layers)
