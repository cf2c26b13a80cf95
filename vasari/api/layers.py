"""The `workspace.layer` API: adding, listing and removing custom layers."""

import pandas as pd

from vasari.api.method_group import MethodGroup
from vasari.commands.layer import add_layer, list_layers, remove_layer
from vasari.records.path_types import PathLike


class Layers(MethodGroup):
    """The layers of a workspace, as `workspace.layer`.

    A custom layer holds one vector per work, from a file of yours or from a pretrained image model.
    It gets similarity edges, scores and a MultiRank weight like a built-in layer. It also joins the
    `combined` layer, so it changes every work's scores.
    """

    def add(
        self,
        name: str,
        *,
        vectors: PathLike | pd.DataFrame | None = None,
        order: PathLike | None = None,
        encoding: str | None = None,
        model: PathLike | None = None,
        estimate_missing: bool = False,
        analyze: bool = True,
    ) -> pd.DataFrame:
        """Add a custom layer from either `vectors` or `model`, or bring one up to date.

        Parameters
        ----------
        name : str
            Up to 40 lower-case letters, digits and underscores.
        vectors : path or DataFrame, optional
            A table, or a .npy or .npz file, with one vector per work. It names each work by file or
            id. Vectors that agree with those already in the layer are added to them, and any others
            replace the whole layer.
        order : path, optional
            A list or table of the works, for `vectors` whose rows do not name them.
        encoding : str, optional
            The encoding of `vectors` and `order`, if they are text. By default it is detected.
        model : str or path, optional
            A Hugging Face image model, by name or as a directory. Families other than SigLIP,
            CLIP and DINOv2 need the `learn` extra.
        estimate_missing : bool
            Estimate the vectors of works that `vectors` lacks, up to a tenth of all works, from the
            works nearest in compression features. By default a missing vector is an error.
        analyze : bool
            Analyse the collection afterwards, with the settings of the last analysis.

        Returns
        -------
        DataFrame
            The layer's row of `list`, with `layer`, `kind`, `source`, `dimensions`, `works`,
            `estimated` and `weight`.

        Raises
        ------
        VasariError
            If `name` is invalid or belongs to a layer from another source, or if a work has no
            vector.
        MissingExtra
            If `model` needs the `learn` extra, and that is not installed.
        """
        return add_layer(
            self._session,
            name,
            vectors=vectors,
            order=order,
            encoding=encoding,
            model=model,
            estimate_missing=estimate_missing,
            analyze=analyze,
        )

    def list(self, *, own: bool = False) -> pd.DataFrame:
        """List the layers, custom layers first.

        Parameters
        ----------
        own : bool
            List only your custom layers.

        Returns
        -------
        DataFrame
            One row per layer:

            - `layer`: its name.
            - `kind`: "vectors" or "model" for a custom layer, and otherwise the kind of built-in
              layer.
            - `source`: a custom layer's file or model.
            - `dimensions`: the length of its stored vectors, if it has any.
            - `works`: the number of works in the layer.
            - `estimated`: how many of a custom layer's vectors are estimates.
            - `weight`: its MultiRank weight, or NaN if the analysis is not current.
        """
        return list_layers(self._session, own=own)

    def remove(self, name: str, *, analyze: bool = True) -> None:
        """Delete a custom layer, with its vectors and edges.

        Parameters
        ----------
        name : str
            The layer's exact name. A built-in layer cannot be removed.
        analyze : bool
            Analyse the collection afterwards with the settings of the last analysis, if there was
            one.

        Raises
        ------
        NotFound
            If there is no layer `name`.
        """
        remove_layer(self._session, name, analyze=analyze)
