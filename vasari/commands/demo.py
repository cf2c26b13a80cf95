"""The `demo` command: `run` on a generated collection with known lineages."""

import logging

import pandas as pd

from vasari.commands.run import run_pipeline
from vasari.errors import VasariError
from vasari.graph.works import read_stored_works
from vasari.pipeline.vision import select_model
from vasari.records.path_types import PathLike
from vasari.session.session import Session

DEMO_COLLECTION = "Vasari demo (generated)"

logger = logging.getLogger(__name__)


def run_demo(
    session: Session, *, seed: int = 0, model: PathLike | None = None, workers: int | None = None
) -> pd.DataFrame:
    """Generate, ingest and analyse about 150 works. See `vasari.Workspace.demo`."""
    from vasari.demo.collection import generate_collection  # Imports the drawing libraries.

    if session.exists() and any(
        work.collection != DEMO_COLLECTION for work in read_stored_works(session.graph)
    ):
        location = "That database" if session.uri else session.directory
        raise VasariError(
            f"{location} holds other works, and the demo's would be mixed with them. "
            "Choose another `workspace`."
        )
    select_model(session, model)  # Fails before any file is written.
    logger.info("Painting the demo collection. Its works and its painters are generated.")
    image_directory = session.directory / "demo-paintings"
    image_directory.mkdir(parents=True, exist_ok=True)
    catalogue = generate_collection(image_directory, seed=seed)
    return run_pipeline(
        session,
        image_directory,
        catalogue,
        collection=DEMO_COLLECTION,
        model=model,
        workers=workers,
    )
