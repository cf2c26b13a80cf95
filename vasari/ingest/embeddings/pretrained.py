"""Embed images with a pretrained Hugging Face model. Requires the `learn` extra."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
import transformers
from PIL import Image

from vasari.errors import VasariError
from vasari.ingest.embeddings.image_model import ImageModel, create_probe_image
from vasari.records.arrays import FloatArray

type ModelInputs = dict[str, torch.Tensor]

_BATCH_SIZE_BY_DEVICE = {"cpu": 8, "mps": 32, "cuda": 64}


class TorchImageModel(ImageModel):
    """Any image model that `transformers` can load, run on a GPU if there is one.

    Parameters
    ----------
    name
        A model id on the Hugging Face Hub, or a local directory.
    revision
        The Hub commit to load. By default, the latest.

    Raises
    ------
    VasariError
        If the model cannot be loaded, lacks weights, or is not deterministic.
    """

    def __init__(self, name: str, revision: str | None = None) -> None:
        self.name = name
        self.device = select_device()
        with _translate_load_errors(name):
            self._load_model(revision)
            first, second = (
                self._embed_inputs([self._preprocess_image(create_probe_image())])[0]
                for _ in range(2)
            )
        self.probe = first
        if not self.matches_probe(second):
            raise VasariError(
                f"{name} is not deterministic: one image produced two different vectors. "
                "Choose another model."
            )

    def embed_images(self, images: Sequence[Path | IO[bytes]]) -> FloatArray:
        with ThreadPoolExecutor(torch.get_num_threads()) as executor:
            return np.vstack(
                [
                    self._embed_inputs(list(executor.map(self._read_image, batch)))
                    for batch in batched(images, _BATCH_SIZE_BY_DEVICE[self.device], strict=False)
                ]
            )

    def _load_model(self, revision: str | None) -> None:
        options = {"revision": revision, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(self.name, **options)
        self.revision = options["revision"] = revision or _get_cached_commit(self.name)
        if hasattr(config, "mask_ratio"):  # a masked autoencoder would hide random patches
            config.mask_ratio = 0.0
        self._processor = transformers.AutoImageProcessor.from_pretrained(self.name, **options)
        is_captioner = config.model_type == "vision-encoder-decoder"
        loader = (
            transformers.AutoModelForImageTextToText if is_captioner else transformers.AutoModel
        )
        model, loading_info = loader.from_pretrained(
            self.name, config=config, dtype=torch.float32, output_loading_info=True, **options
        )
        # Missing weights would be randomly initialized. Classifier checkpoints often lack only
        # the pooler's, in which case the pooler's output is not used.
        missing_keys = [
            key for key in loading_info["missing_keys"] if not key.endswith("batches_tracked")
        ]
        self._use_pooler = not missing_keys
        if required_keys := [key for key in missing_keys if "pooler" not in key]:
            raise VasariError(f"{self.name} lacks some of its weights, such as {required_keys[0]}.")
        self._model = (model.encoder if is_captioner else model).eval().to(self.device)

    def _read_image(self, file: Path | IO[bytes]) -> ModelInputs:
        with Image.open(file) as image:
            return self._preprocess_image(image.convert("RGB"))

    def _preprocess_image(self, image: Image.Image) -> ModelInputs:
        return dict(self._processor(images=image, return_tensors="pt"))

    def _embed_inputs(self, inputs: Sequence[ModelInputs]) -> FloatArray:
        """Embed `inputs` in one batch per image shape, because padding would change the vectors."""
        rows_by_shape = defaultdict(list)
        for row, image_inputs in enumerate(inputs):
            rows_by_shape[image_inputs["pixel_values"].shape].append(row)
        vectors: dict[int, FloatArray] = {}
        for rows in rows_by_shape.values():
            batch = {key: torch.cat([inputs[row][key] for row in rows]) for key in inputs[0]}
            vectors.update(zip(rows, self._run_model(batch), strict=True))
        return np.stack([vectors[row] for row in range(len(inputs))])

    @torch.inference_mode()
    def _run_model(self, batch: ModelInputs) -> FloatArray:
        encode = getattr(self._model, "get_image_features", self._model)  # CLIP also encodes text
        try:
            output = encode(**{key: value.to(self.device) for key, value in batch.items()})
        except torch.OutOfMemoryError as error:
            raise VasariError(
                f"The GPU has too little memory for {self.name}. Choose a smaller model, or set "
                "CUDA_VISIBLE_DEVICES=-1 to use the CPU."
            ) from error
        return self._pool_output(output).cpu().numpy()

    def _pool_output(self, output: Any) -> torch.Tensor:
        """Return the pooler's output, or else the mean of the last hidden state."""
        if self._use_pooler and (pooled := output.get("pooler_output")) is not None:
            return pooled.flatten(1)
        states = output["last_hidden_state"]
        return states.mean(dim=1 if states.ndim == 3 else (2, 3))


def select_device() -> str:
    """Return "cuda" or "mps" if such a GPU is available, otherwise "cpu"."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _get_cached_commit(name: str) -> str | None:
    """Return the commit hash that names the model's cache directory, or None if `name` is local."""
    if Path(name).is_dir():
        return None
    return Path(transformers.utils.cached_file(name, "config.json") or "").parent.name


@contextmanager
def _translate_load_errors(name: str) -> Iterator[None]:
    """Convert loading errors to `VasariError`, and silence warnings about unused weights."""
    library_logging = transformers.logging
    verbosity = library_logging.get_verbosity()
    had_progress_bar = library_logging.is_progress_bar_enabled()
    library_logging.set_verbosity_error()
    if not sys.stderr.isatty():
        library_logging.disable_progress_bar()
    try:
        yield
    except VasariError:
        raise
    except Exception as error:  # each architecture and file format raises different exceptions
        if "trust_remote_code" in str(error):
            raise VasariError(
                f"{name} requires custom code, which Vasari never runs. Compute its vectors "
                "yourself, and pass them as `vectors`."
            ) from error
        reason = re.split(r"\n|(?<=\.) ", str(error).strip())[0].rstrip(".")
        raise VasariError(
            f"Cannot use {name} as an image model: {reason}. `model` must be a model on the "
            "Hugging Face Hub, such as facebook/dinov2-small, or a directory that contains one."
        ) from error
    finally:
        library_logging.set_verbosity(verbosity)
        if had_progress_bar:
            library_logging.enable_progress_bar()
