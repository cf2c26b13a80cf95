"""The `run` command: `ingest` followed by `analyze`."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from vasari.commands.analyze import analyze_collection
from vasari.commands.ingest import ingest_directory
from vasari.errors import VasariError
from vasari.graph.analysis import read_state
from vasari.records.path_types import PathLike
from vasari.session.session import Session


def run_pipeline(
    session: Session,
    folder: PathLike,
    metadata: PathLike | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    artists: PathLike | None = None,
    encoding: str | None = None,
    collection: str | None = None,
    ensemble: str | None = None,
    model: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Ingest `folder`, and return the ingest's rows. See `vasari.Workspace.run`.

    If the analysis is then not current, it is redone with its previous settings.
    """
    if _is_archive(path := Path(folder).expanduser()):
        from vasari.commands.run_bundle import run_bundle

        options = {"metadata": metadata, "columns": columns, "artists": artists, "model": model}
        options |= {"encoding": encoding, "collection": collection, "ensemble": ensemble}
        if names := [name for name, value in options.items() if value]:
            raise VasariError(f"`{names[0]}` does not apply to a bundle, which fixes every input.")
        return run_bundle(session, path)
    outcomes = ingest_directory(
        session,
        folder,
        metadata,
        columns=columns,
        artists=artists,
        encoding=encoding,
        collection=collection,
        ensemble=ensemble,
        model=model,
        workers=workers,
        scheduler=scheduler,
    )
    state = read_state(session.graph)
    if outcomes["id"].notna().any() and not state.is_current:
        analyze_collection(session)
    return outcomes


def _is_archive(path: Path) -> bool:
    """Return whether `path` is named as a ZIP file or begins as one. It may be damaged."""
    if not path.is_file():
        return path.suffix.lower() == ".zip" and not path.exists()
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or file.read(4) == b"PK\x03\x04"
