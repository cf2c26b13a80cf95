"""The commands that commands.py times: each command line with its equivalent Python call."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from command_fixtures import (
    FIXTURE_NAME,
    INFLUENCE_SOURCE_NAME,
    RECORD_SOURCE_NAME,
    Placeholders,
    WorkspaceCall,
    confirm_link,
    delete_selection,
    open_connection,
    save_selection,
    undo_decisions,
    unlink_tables,
)

import vasari
from vasari.errors import NotFound
from vasari.workspace import Workspace


@dataclass(frozen=True)
class Case:
    """One row of the table of commands.

    Attributes
    ----------
    command
        The arguments of `vasari`. An upper-case word is a placeholder, and the case is skipped if
        its value is None.
    call
        The equivalent Python call, if there is one.
    setup
        Called before each run, and not timed. A case that has one is not run on the baseline.
    cleanup
        Called after the last run.
    cache_patterns
        Glob patterns of the cache files to delete before each run.
    reads_links
        Whether the case has rows only if tables of influences and records are linked.
    max_runs
        The default number of runs to take the median of, if the first one is fast.
    """

    command: str
    call: WorkspaceCall | None
    setup: WorkspaceCall | None = None
    cleanup: WorkspaceCall | None = None
    cache_patterns: tuple[str, ...] = ()
    reads_links: bool = False
    max_runs: int = 3


_SingleRunCase = partial(Case, max_runs=1)


def build_read_cases(placeholders: Placeholders) -> list[Case]:
    """Return the cases that do not write to the graph."""
    return [
        *_build_work_cases(placeholders),
        *_build_search_cases(placeholders),
        *_build_influence_cases(placeholders),
        *_build_study_cases(placeholders),
        *_build_export_cases(placeholders),
    ]


def build_write_cases(placeholders: Placeholders) -> list[Case]:
    """Return the cases that write to the graph or stop the server."""
    image_directory = placeholders["FOLDER"]
    return [
        *_build_decision_cases(placeholders),
        _build_study_case(placeholders, "microstyles"),
        _build_study_case(placeholders, "stability"),
        _SingleRunCase("ingest FOLDER", lambda w: w.ingest(image_directory)),
        _SingleRunCase("run FOLDER", lambda w: w.run(image_directory)),
        _SingleRunCase("learn label style", lambda w: w.learn.label("style")),
        _SingleRunCase("learn influence", lambda w: w.learn.influence(), reads_links=True),
        *_build_link_cases(placeholders),
        *_build_server_cases(placeholders),
    ]


def build_invalidating_cases(placeholders: Placeholders) -> list[Case]:
    """Return the cases that make the stored analysis stale, followed by `analyze`."""
    work, other_work, year = (placeholders[key] for key in ("WORK", "OTHER_WORK", "YEAR"))

    def add_layer(workspace: Workspace) -> None:
        workspace.layer.add(FIXTURE_NAME, vectors=placeholders["VECTORS"], analyze=False)

    def remove_layer(workspace: Workspace) -> None:
        with suppress(NotFound):
            workspace.layer.remove(FIXTURE_NAME, analyze=False)

    def remove_work(workspace: Workspace) -> None:
        with suppress(NotFound):
            workspace.remove(work)

    def restore_work(workspace: Workspace) -> None:
        with suppress(NotFound):
            workspace.remove(work, undo=True)

    add_command = f"layer add {FIXTURE_NAME} --vectors VECTORS --no-analyze"
    remove_command = f"layer remove {FIXTURE_NAME} --no-analyze"
    return [
        _build_decide_case("duplicate WORK OTHER_WORK yes", work, other_work, "yes"),
        _build_decide_case("date WORK YEAR", work, year),
        _build_decide_case("artist WORK anonymous", work, "anonymous"),
        _SingleRunCase("remove WORK", remove_work, restore_work, cleanup=restore_work),
        _SingleRunCase("remove WORK --undo", restore_work, remove_work),
        _SingleRunCase(add_command, add_layer, remove_layer, cleanup=remove_layer),
        _SingleRunCase(remove_command, remove_layer, add_layer),
        _SingleRunCase("analyze", None),
    ]


def _build_work_cases(placeholders: Placeholders) -> list[Case]:
    work, artist, year = (placeholders[key] for key in ("WORK", "ARTIST", "YEAR"))
    figure_path = f"{placeholders['OUT']}.png"
    return [
        Case("query 'RETURN 1'", open_connection),
        Case("query --list", lambda w: w.cookbook()),
        Case("--help", None),
        Case("status", lambda w: w.status()),
        Case("db status", lambda w: w.db.status()),
        Case("layer list", lambda w: w.layer.list()),
        Case("select", lambda w: w.selections()),
        Case("decisions", lambda w: w.decisions()),
        Case("rank works", lambda w: w.rank(top=20)),
        Case("rank artists", lambda w: w.rank("artists", top=20)),
        Case("rank styles", lambda w: w.rank("styles", top=20)),
        Case("rank layers", lambda w: w.rank("layers")),
        Case("rank --by precocity", lambda w: w.rank(by="precocity", top=20)),
        Case("rank --per-artist 2", lambda w: w.rank(per_artist=2, top=20)),
        Case("rank --where year!=1900", lambda w: w.rank(where="year!=1900", top=20)),
        Case("rank --layer colour", lambda w: w.rank(layer="colour", top=20)),
        Case("rank --beta 0.3", lambda w: w.rank(beta=0.3, top=20)),
        Case("rank --until YEAR", lambda w: w.rank(until=year, top=20)),
        Case("show WORK", lambda w: w.show(work)),
        Case("show ARTIST", lambda w: w.show(artist)),
        _SingleRunCase("show WORK --transforms", lambda w: w.transforms(work).savefig(figure_path)),
        Case("why WORK", lambda w: w.why(work)),
        Case("why WORK --out why.png", lambda w: w.why(work, out=figure_path, overwrite=True)),
        Case("remove WORK --dry-run", lambda w: w.remove(work, dry_run=True)),
        Case("check CATALOGUE", lambda _: vasari.check(placeholders["CATALOGUE"])),
        Case("features IMAGE", lambda _: vasari.features(placeholders["IMAGE"])),
    ]


def _build_search_cases(placeholders: Placeholders) -> list[Case]:
    work, image_path, year, title, box = (
        placeholders[key] for key in ("WORK", "IMAGE", "YEAR", "TITLE", "BOX")
    )
    return [
        Case("similar WORK", lambda w: w.similar(work)),
        Case("similar IMAGE --year YEAR", lambda w: w.similar(image_path, year=year)),
        Case("search WORDS", lambda w: w.search(placeholders["WORDS"])),
        Case("search TITLE --in catalogue", lambda w: w.search(title, within="catalogue")),
        Case("search --work WORK --box BOX", lambda w: w.search(work=work, box=box)),
        Case("search --image DETAIL", lambda w: w.search(image=placeholders["DETAIL"])),
        Case("identify IMAGE", lambda w: w.identify(image_path)),
        Case("duplicates", lambda w: w.duplicates()),
    ]


def _build_influence_cases(placeholders: Placeholders) -> list[Case]:
    work, artist, source, target = (placeholders[key] for key in ("WORK", "ARTIST", "FROM", "TO"))
    style, early_style = placeholders["STYLE"], placeholders["EARLY_STYLE"]
    figure_path = f"{placeholders['OUT']}.png"
    linked_case = partial(Case, reads_links=True)
    return [
        Case("influences", lambda w: w.influences(top=30)),
        Case("influences ARTIST", lambda w: w.influences(artist, top=30)),
        Case("influences --all", lambda w: w.influences(all_pairs=True, top=30)),
        Case("influences --style STYLE", lambda w: w.influences(style=style, top=10)),
        Case("path FROM TO", lambda w: w.path(source, target)),
        Case("path FROM TO --via ARTIST", lambda w: w.path(source, target, via=artist)),
        Case(
            "path FROM TO --out path.png",
            lambda w: w.path(source, target, out=figure_path, overwrite=True),
        ),
        Case("path FROM WORK", lambda w: w.path(source, work)),
        Case("path EARLY_STYLE STYLE", lambda w: w.path(early_style, style)),
        Case(
            "explain FROM ARTIST",
            lambda w: w.explain(source, artist).save(figure_path, overwrite=True),
        ),
        linked_case("path FROM TO --documented", lambda w: w.path(source, target, documented=True)),
        linked_case("holdings PROLIFIC", lambda w: w.holdings(placeholders["PROLIFIC"])),
        linked_case("holdings --path FROM TO", lambda w: w.holdings(path=(source, target))),
        linked_case("link --show links", lambda w: w.links()),
    ]


def _build_study_case(
    placeholders: Placeholders,
    subcommand: str,
    *args: str,
    cache_patterns: tuple[str, ...] = (),
    **kwargs: int,
) -> Case:
    """Return the case for ``study SUBCOMMAND``, whose method takes `args` and `kwargs`."""

    def run_study(workspace: Workspace) -> None:
        result = getattr(workspace.study, subcommand.split()[0])(*args, **kwargs)
        result.save(f"{placeholders['OUT']}.png", overwrite=True)

    return _SingleRunCase(f"study {subcommand}", run_study, cache_patterns=cache_patterns)


def _build_study_cases(placeholders: Placeholders) -> list[Case]:
    make_case = partial(_build_study_case, placeholders)
    names = ("trends", "careers", "network", "evolution", "multirank", "palette", "shapes")
    artist, other_artist = placeholders["PROLIFIC"], placeholders["OTHER_ARTIST"]
    return [
        *map(make_case, names),
        make_case("map", cache_patterns=("layout-*-combined.npz",)),
        make_case("predict style", "style"),
        make_case("compare PROLIFIC OTHER_ARTIST", artist, other_artist),
        make_case("context PROLIFIC", artist),
        make_case("timemachine WORK --to YEAR", placeholders["WORK"], to=placeholders["YEAR"]),
    ]


def _build_export_cases(placeholders: Placeholders) -> list[Case]:
    def make_case(name: str, export_format: str | None = None) -> Case:
        command = f"export {name}" + (f" --format {export_format}" if export_format else "")
        output_path = placeholders["OUT"].with_name(name)
        return _SingleRunCase(
            command, lambda w: w.export(output_path, export_format, overwrite=True)
        )

    suffixes = ("csv", "jsonld", "ttl", "graphml", "pt", "zip")
    return [
        Case("cite", lambda w: w.cite()),
        Case("report", lambda w: w.report(f"{placeholders['OUT']}.html", overwrite=True)),
        *(make_case(f"all.{suffix}") for suffix in suffixes),
        *(make_case("all", export_format) for export_format in ("multiplex", "parquet")),
    ]


def _build_decide_case(subcommand: str, *args: Any) -> Case:
    """Return the case for ``decide SUBCOMMAND``, whose method takes `args`."""
    return _SingleRunCase(
        f"decide {subcommand} --reason {FIXTURE_NAME}",
        lambda w: getattr(w.decide, subcommand.split()[0])(*args, reason=FIXTURE_NAME),
        setup=undo_decisions,
        cleanup=undo_decisions,
    )


def _build_decision_cases(placeholders: Placeholders) -> list[Case]:
    """Return the cases of selections, and of the decisions that leave the scores current."""
    table_path = placeholders["OUT"].with_name("decisions.csv")
    selection_case = partial(Case, cleanup=delete_selection)

    def write_undo_table(workspace: Workspace) -> None:
        decision_id, decisions = confirm_link(workspace, placeholders), workspace.decisions()
        rows = decisions[decisions["id"] == decision_id]
        rows.assign(value="undo").to_csv(table_path, index=False)

    return [
        selection_case(
            f"select {FIXTURE_NAME} --style STYLE",
            lambda w: w.select(FIXTURE_NAME, style=placeholders["STYLE"]),
            setup=delete_selection,
        ),
        selection_case(
            f"rank --selection {FIXTURE_NAME}",
            lambda w: w.rank(selection=FIXTURE_NAME, top=20),
            setup=partial(save_selection, placeholders=placeholders),
        ),
        _build_decide_case(
            "link FROM ARTIST yes", placeholders["FROM"], placeholders["ARTIST"], "yes"
        ),
        _SingleRunCase(
            f"decisions ../{table_path.name}",
            lambda w: w.decisions(table_path),
            setup=write_undo_table,
            cleanup=undo_decisions,
        ),
    ]


def _build_link_cases(placeholders: Placeholders) -> list[Case]:
    def link_table(workspace: Workspace, key: str = "INFLUENCES") -> None:
        workspace.link(placeholders[key])

    unlink_influences = partial(unlink_tables, source_names=(INFLUENCE_SOURCE_NAME,))
    unlink_records = partial(unlink_tables, source_names=(RECORD_SOURCE_NAME,))
    link_records = partial(link_table, key="RECORDS")
    return [
        _SingleRunCase("link RECORDS", link_records, unlink_records, cleanup=unlink_records),
        _SingleRunCase("link INFLUENCES", link_table, unlink_influences, cleanup=unlink_influences),
        _SingleRunCase(f"unlink {INFLUENCE_SOURCE_NAME}", unlink_influences, link_table),
    ]


def _build_server_cases(placeholders: Placeholders) -> list[Case]:
    """Return the cases that create another workspace or stop the server."""
    backup_path, bundle_path, new_directory = (
        placeholders[key] for key in ("BACKUP", "BUNDLE", "NEW")
    )

    def delete_new_workspace(_: Workspace) -> None:
        vasari.open(new_directory).db.stop()
        shutil.rmtree(new_directory, ignore_errors=True)

    def prepare_bundle(workspace: Workspace) -> None:
        delete_new_workspace(workspace)
        if not bundle_path.exists():
            workspace.export(bundle_path)

    def prepare_backup(workspace: Workspace) -> None:
        delete_new_workspace(workspace)
        if not backup_path.exists():
            workspace.db.backup(backup_path)

    new_workspace_case = partial(_SingleRunCase, cleanup=delete_new_workspace)
    return [
        new_workspace_case("demo --workspace DEMO", None, delete_new_workspace),
        new_workspace_case("run BUNDLE --workspace NEW", None, prepare_bundle),
        _SingleRunCase(
            "db backup BACKUP --overwrite", lambda w: w.db.backup(backup_path, overwrite=True)
        ),
        new_workspace_case(
            "db restore BACKUP --workspace NEW",
            lambda _: vasari.open(new_directory).db.restore(backup_path),
            prepare_backup,
        ),
        _SingleRunCase("db stop", lambda w: w.db.stop()),
        _SingleRunCase("db start", lambda w: w.db.start(), setup=lambda w: w.db.stop()),
    ]
