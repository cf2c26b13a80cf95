"""The methods of `Workspace` that build, analyse and change the collection."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls

if TYPE_CHECKING:
    import pandas as pd

    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter


@track_calls("workspace")
class CollectionMethods(MethodGroup):
    """A base class of `Workspace`."""

    def run(
        self,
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
        """Call `ingest`, and then `analyze` with its stored settings if anything has changed.

        `folder` may also be a bundle from `export`. Its analysis is then repeated in this
        workspace, which must be new, and `VasariError` is raised if the scores differ.

        Parameters
        ----------
        folder, metadata, columns, artists, encoding, collection
            As for `ingest`.
        ensemble, model, workers, scheduler
            As for `ingest`.

        Returns
        -------
        DataFrame
            The rows of `ingest`: `id`, `file`, `artist`, `title`, `year`, `outcome` and `problem`.
        """
        from vasari.commands.run import run_pipeline

        return run_pipeline(
            self._session,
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

    def demo(
        self, *, seed: int = 0, model: PathLike | None = None, workers: int | None = None
    ) -> pd.DataFrame:
        """Generate about 150 works by fictional painters, with planted lineages, and `run` them.

        Parameters
        ----------
        seed
            The random seed of the generated collection.
        model, workers
            As for `ingest`.

        Returns
        -------
        DataFrame
            The rows of `ingest`: `id`, `file`, `artist`, `title`, `year`, `outcome` and `problem`.
        """
        from vasari.commands.demo import run_demo

        return run_demo(self._session, seed=seed, model=model, workers=workers)

    def ingest(
        self,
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
        """Measure and store the images under a directory. A rerun processes only what has changed.

        The workspace remembers `metadata`, `columns`, `artists`, `encoding`, `collection`,
        `ensemble` and `model`.

        Parameters
        ----------
        folder
            The directory of images. Its subdirectories are included.
        metadata
            The catalogue. By default the only table in `folder`, or else the file names.
        columns
            The catalogue's headers that are not recognised, such as ``{"artist": "Urheber"}``.
        artists
            A table of spellings and the artist that each names, as `vasari.check` lists them.
        encoding
            The encoding of these tables, such as "windows-1250". By default it is detected.
        collection
            The collection of rows that name none. By default the name of `folder`.
        ensemble
            "full" for all compression features, or "quick" for a faster subset.
        model
            The pretrained model of the vision layer: a Hugging Face Hub id, a directory, or "none"
            for the papers' layers alone. A new workspace has google/siglip-base-patch16-224.
        workers
            The number of worker processes. By default one per core, as far as memory allows.
        scheduler
            The address of a Dask scheduler, whose workers then measure the images.

        Returns
        -------
        DataFrame
            One row per file, and per catalogue row without a file: `id`, `file`, `artist`, `title`,
            `year`, `outcome` (added, remeasured, updated, unchanged, attached, skipped or "no
            image") and `problem` (what needs checking, if anything).
        """
        from vasari.commands.ingest import ingest_directory

        return ingest_directory(
            self._session,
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

    def analyze(
        self,
        *,
        update: bool = False,
        reset: bool = False,
        layers_only: bool = False,
        model: PathLike | None = None,
        neighbours: int | None = None,
        alpha: float | None = None,
        balance: Literal["top-k", "ghsom"] | None = None,
        temporal_prior: int | None = None,
        others_only: bool | None = None,
        palette: Literal["fixed", "fitted"] | None = None,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """Build every layer and score every dated work.

        Everything is refitted, so scores depend on what the workspace holds and not on the order
        in which it was added. The workspace remembers each setting from `neighbours` to `seed`:
        None keeps the last value, and the defaults apply until one is given.

        Parameters
        ----------
        update
            Add a few new works quickly, keeping the last analysis's settings, vocabularies,
            scalers and balance values.
        reset
            Start from the default settings instead of the stored ones. The model is kept.
        layers_only
            Build the layers, which `similar` needs, without scores. Stored scores are deleted.
        model
            The pretrained model of the vision layer, as for `ingest`. By default the workspace's
            own. A new model is run on the stored thumbnails, so the images are not needed.
        neighbours
            The number of earlier works that each work is linked to in each layer (Elgammal and
            Saleh's K), from 1 to 1000. By default 20.
        alpha
            The share of credit that follows the edges, above 0 and at most 0.99. The rest is
            spread evenly. By default 0.5.
        balance
            The rule that chooses the edges and the balance values. By default "top-k".
        temporal_prior
            Consider only this many works directly before each work in time. By default all,
            which 0 restores.
        others_only
            Leave an artist's own earlier works out of the candidates.
        palette
            Use the "fixed" swatches (the default), or swatches "fitted" to the collection.
        seed
            The random seed. By default 0.

        Returns
        -------
        DataFrame
            One row per layer: `layer`, `kind`, `edges`, `written` (the number of edges that were
            written) and `weight` (in MultiRank). A collection that cannot be scored gets its
            layers and a warning, but no edges.

        Raises
        ------
        TooLittleData
            If the works cannot be scored and the workspace holds scores, or if `others_only`
            leaves nothing to compare. Nothing is written.
        """
        from vasari.commands.analyze import analyze_collection

        return analyze_collection(
            self._session,
            update=update,
            reset=reset,
            layers_only=layers_only,
            model=model,
            neighbours=neighbours,
            alpha=alpha,
            balance=balance,
            temporal_prior=temporal_prior,
            others_only=others_only,
            palette=palette,
            seed=seed,
        )

    def status(self) -> pd.DataFrame:
        """Summarise what the workspace holds.

        Returns
        -------
        DataFrame
            `item`, `value` and `detail` for each count, for the state of the analysis, and for
            each skipped file.
        """
        from vasari.commands.status import get_status

        return get_status(self._session)

    def remove(
        self,
        works: str | Sequence[str] = (),
        *,
        artist: NameFilter = None,
        collection: NameFilter = None,
        missing: bool = False,
        undo: bool = False,
        purge: bool = False,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Remove works from the workspace, reversibly. Their image files are never touched.

        A removed work is hidden, with everything that you attached to it, until it is purged.

        Parameters
        ----------
        works
            The exact id, file or full title of each work.
        artist, collection
            Select only works by these artists, or in these collections. Names must be complete.
        missing
            Select only works whose image file has been deleted. Refused if a whole source
            directory is absent or has no images.
        undo
            Bring back the selected removed works, by default those of the last removal.
        purge
            Delete the selected works permanently, whether or not they are removed. By default,
            delete all removed works.
        dry_run
            Return the works without changing anything.

        Returns
        -------
        DataFrame
            One row per work: `id`, `file`, `artist`, `title` and `year`.
        """
        from vasari.commands.remove import remove_works

        return remove_works(
            self._session,
            works,
            artist=artist,
            collection=collection,
            missing=missing,
            undo=undo,
            purge=purge,
            dry_run=dry_run,
        )
