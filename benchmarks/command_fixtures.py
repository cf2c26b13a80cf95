"""The inputs of the cases in commands.py, and the functions that prepare and undo their changes."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vasari.errors import NotFound
from vasari.graph.works import read_stored_works
from vasari.workspace import Workspace

type Placeholders = dict[str, Any]
"""The value of each upper-case word in a case. None means that the workspace has no such item."""

type WorkspaceCall = Callable[[Workspace], object]

FIXTURE_NAME = "vasari_timing"
"""The name of the benchmark's layer and selection, and the reason of its decisions."""

INFLUENCE_SOURCE_NAME = "timing-influences.csv"
RECORD_SOURCE_NAME = "timing-records.csv"

_TEMPORARY_FILE_NAMES = {
    "CATALOGUE": "catalogue.csv",
    "INFLUENCES": INFLUENCE_SOURCE_NAME,
    "RECORDS": RECORD_SOURCE_NAME,
    "VECTORS": "vectors.npz",
    "IMAGE": "image.jpg",
    "DETAIL": "detail.jpg",
    "BACKUP": "backup.zip",
    "BUNDLE": "bundle.zip",
    "OUT": "out",
    "NEW": "new",
}
_MAX_DEMO_WORKS = 1000


def prepare_placeholders(workspace: Workspace, temporary_directory: Path) -> Placeholders:
    """Choose works and artists from `workspace`, and write input files to `temporary_directory`."""

    def list_values(cypher: str) -> list[Any]:
        return workspace.query(cypher).to_numpy().ravel().tolist() or [None]

    works = workspace.rank()
    work_id = works["id"][0]
    stored_works = read_stored_works(workspace._session.graph)
    image = stored_works[0].image
    source_id, middle_id, target_id = list_values(
        "MATCH (a:Artist)-[x:MAY_HAVE_INFLUENCED]->(b)-[y:MAY_HAVE_INFLUENCED]->(c) "
        "WHERE x.year_to < y.year_from RETURN a.id, b.id, c.id "
        "ORDER BY x.score * y.score DESC, a.id, c.id LIMIT 1"
    )
    prolific_ids = list_values(
        "MATCH (a:Artist)-[:CREATED]->() WITH a, count(*) AS n "
        "RETURN a.id ORDER BY n DESC, a.id LIMIT 2"
    )
    [attached_id] = list_values(
        "MATCH (w:Artwork)-[:HAS_IMAGE]->(i) WHERE size(i.attached_files) > 0 RETURN w.id LIMIT 1"
    )
    style_years = works.groupby("style")["year"].median().sort_values()
    styles = [*style_years.index, None]

    paths = {key: temporary_directory / name for key, name in _TEMPORARY_FILE_NAMES.items()}
    works[["file", "artist", "title", "year"]].to_csv(paths["CATALOGUE"], index=False)
    links = workspace.influences(top=len(works) // 10)
    links[["influencer", "influenced"]].to_csv(paths["INFLUENCES"], index=False)
    records = works[["artist", "title", "year"]][::10].assign(institution="Timing Museum")
    records.to_csv(paths["RECORDS"], index_label="accession_number")
    vectors = np.random.default_rng(0).normal(size=(len(stored_works), 64))
    np.savez(paths["VECTORS"], ids=[work.id for work in stored_works], vectors=vectors)
    shutil.copy(workspace._session.get_thumbnail_path(work_id), paths["IMAGE"])
    with Image.open(paths["IMAGE"]) as thumbnail:
        width, height = thumbnail.size
        thumbnail.crop((0, 0, width // 2, height // 2)).save(paths["DETAIL"])
    return {
        **paths,
        "FROM": source_id,
        "ARTIST": middle_id,
        "TO": target_id,
        "PROLIFIC": prolific_ids[0],
        "OTHER_ARTIST": prolific_ids[-1],
        "WORKS": len(stored_works),
        "WORK": work_id,
        "OTHER_WORK": works["id"][1],
        "WORK_IDS": works["id"][:100].tolist(),
        "ATTACHED": attached_id,
        "STYLE": styles[len(style_years) // 2],
        "EARLY_STYLE": styles[len(style_years) // 4],
        "YEAR": int(works["year"].median()),
        "LAYERS": "regions",
        "WORDS": "boats in a harbour",
        "TITLE": works["title"].dropna().get(0),
        "BOX": "0.25,0.25,0.5,0.5",
        "FOLDER": image.path.parents[image.file.count("/")] if image.path.exists() else None,
        "DEMO": paths["NEW"] if len(stored_works) < _MAX_DEMO_WORKS else None,
    }


def open_connection(workspace: Workspace) -> None:
    """Connect `workspace` to its database with a trivial query."""
    workspace.query("RETURN 1")


def delete_cached_files(workspace_directory: Path, *patterns: str) -> None:
    """Delete the cache files that match the glob `patterns`, so that they are computed again."""
    for pattern in patterns:
        for path in workspace_directory.glob(f"cache/*/{pattern}"):
            path.unlink()


def link_tables(workspace: Workspace, placeholders: Placeholders) -> None:
    """Link the tables of influences and of museum records that `prepare_placeholders` wrote."""
    workspace.link(placeholders["INFLUENCES"], placeholders["RECORDS"])


def unlink_tables(
    workspace: Workspace,
    source_names: tuple[str, ...] = (INFLUENCE_SOURCE_NAME, RECORD_SOURCE_NAME),
) -> None:
    """Unlink those of `source_names` that are linked."""
    for name in source_names:
        with suppress(NotFound):
            workspace.unlink(name)


def save_selection(workspace: Workspace, placeholders: Placeholders) -> None:
    """Save the works of one decade as the benchmark's selection."""
    workspace.select(FIXTURE_NAME, years=f"{placeholders['YEAR'] // 10}0s", replace=True)


def delete_selection(workspace: Workspace) -> None:
    """Delete the benchmark's selection, if it exists."""
    with suppress(NotFound):
        workspace.select(FIXTURE_NAME, delete=True)


def confirm_link(workspace: Workspace, placeholders: Placeholders) -> str:
    """Confirm the link from the artist FROM to ARTIST, and return the decision's id."""
    artist_ids = placeholders["FROM"], placeholders["ARTIST"]
    return workspace.decide.link(*artist_ids, "yes", reason=FIXTURE_NAME)["id"].iloc[0]


def undo_decisions(workspace: Workspace) -> None:
    """Undo the benchmark's decisions, and no others."""
    decisions = workspace.decisions(history=True)
    if decision_ids := decisions["id"][decisions["reason"] == FIXTURE_NAME].tolist():
        workspace.decisions(undo=decision_ids)
