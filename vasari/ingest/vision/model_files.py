"""Find a pretrained model's files in a directory or on the Hugging Face Hub, and identify them."""

import hashlib
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vasari.errors import ModelError
from vasari.ingest.vision.architectures import Architecture, Family, parse_architecture
from vasari.ingest.vision.checkpoint import (
    CONFIG_FILENAME,
    PREPROCESSOR_FILENAME,
    TOKENIZER_FILENAME,
    WEIGHTS_FILENAME,
    Checkpoint,
    read_json_file,
)
from vasari.ingest.vision.preprocessing import Preprocessor
from vasari.records.vision import DEFAULT_MODEL, DEFAULT_MODEL_REVISION, VisionModel

MODEL_FILENAMES = (CONFIG_FILENAME, PREPROCESSOR_FILENAME, WEIGHTS_FILENAME)

_HUB_ID_PATTERN = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

logger = logging.getLogger(__name__)


def resolve_model(source: str, revision: str | None = None) -> VisionModel:
    """Identify the model in the directory or with the Hub id `source`, downloading it if necessary.

    Without a `revision`, the default model has `DEFAULT_MODEL_REVISION`, and any other has its
    latest commit. The result records that commit.

    Raises
    ------
    ModelError
        If the model cannot be found, downloaded or read.
    UnsupportedModel
        If its architecture is not supported. The weights are then not downloaded.
    """
    if source and (directory := Path(source).expanduser()).is_dir():
        source, revision = str(directory.resolve()), None
        read_architecture(fetch_model_files(source, None, [CONFIG_FILENAME]))
    elif _HUB_ID_PATTERN.fullmatch(source):
        revision = revision or (DEFAULT_MODEL_REVISION if source == DEFAULT_MODEL else "main")
        config_path = _download_file(source, revision, CONFIG_FILENAME)
        parse_architecture(read_json_file(config_path), source)
        revision = config_path.parent.name  # the cache names each snapshot after its commit
    else:
        raise ModelError(
            f"`model` must be an existing directory, a Hugging Face model id such as "
            f"{DEFAULT_MODEL}, or 'none', got {source!r}."
        )
    directory = fetch_model_files(source, revision, MODEL_FILENAMES)
    width = read_architecture(directory).width
    return VisionModel(source, revision, _compute_digest(directory), width)


def locate_model(model: VisionModel) -> Path:
    """Return the directory that holds `model` on this machine, downloading it if necessary.

    Raises
    ------
    ModelError
        If the files are unavailable, or are no longer those that `model` identifies.
    """
    directory = fetch_model_files(model.source, model.revision, MODEL_FILENAMES)
    if _compute_digest(directory) != model.digest:
        raise ModelError(
            f"The model in {directory} is not the one that computed this workspace's vectors. "
            f"Restore its files, or recompute every vector with `analyze(model={model.source!r})`."
        )
    return directory


def fetch_tokenizer(model: VisionModel) -> Path:
    """Return a directory with the tokenizer of `model`, downloading it if necessary."""
    return fetch_model_files(model.source, model.revision, [TOKENIZER_FILENAME])


def fetch_model_files(source: str, revision: str | None, filenames: Sequence[str]) -> Path:
    """Return a directory with the `filenames` of a model. Cached files need no network.

    `source` is a Hub id at the commit `revision`, or a directory if `revision` is None.
    """
    if revision is not None:
        paths = [_download_file(source, revision, filename) for filename in filenames]
        return paths[0].parent
    directory = Path(source)
    if missing_names := [name for name in filenames if not (directory / name).is_file()]:
        raise ModelError(
            f"The model directory {directory} has no {', '.join(missing_names)}. Restore the "
            "files, or pass the directory that holds them as `model`."
        )
    return directory


def read_architecture(directory: Path) -> Architecture:
    """Read the architecture of the model in `directory`."""
    return parse_architecture(read_json_file(directory / CONFIG_FILENAME), str(directory))


def find_encoder_prefix(checkpoint: Checkpoint, family: Family, directory: Path) -> str:
    """Return the prefix of the image encoder's tensor names, such as ``vision_model.``."""
    suffix = f"{family.patch_embedding}.weight"
    for name in sorted(checkpoint.names):
        if name.endswith(suffix):
            return name.removesuffix(suffix)
    raise ModelError(f"{directory / WEIGHTS_FILENAME} has no {family.name} tensor {suffix}.")


def _compute_digest(directory: Path) -> str:
    """Hash the settings and a sample of every tensor, since any training changes all of them."""
    architecture, checkpoint = read_architecture(directory), Checkpoint(directory)
    prefix = find_encoder_prefix(checkpoint, architecture.family, directory)
    preprocessor, config = Preprocessor.from_directory(directory), architecture.block_config
    settings = (
        *(config.head_count, config.epsilon, config.activation),
        *(preprocessor.input_size, preprocessor.resample),
        *(preprocessor.mean, preprocessor.standard_deviation),
    )
    digest = hashlib.sha256(repr(settings).encode())
    for name in sorted(name for name in checkpoint.names if name.startswith(prefix)):
        is_matrix = len(checkpoint.get_shape(name)) > 1
        sample = checkpoint.read_rows(name, [0]) if is_matrix else checkpoint.read_tensor(name)
        digest.update(sample.tobytes())
    return digest.hexdigest()[:16]


def _download_file(model_id: str, revision: str, filename: str) -> Path:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        if filename == WEIGHTS_FILENAME and not try_to_load_from_cache(
            model_id, filename, revision=revision
        ):
            logger.info("Downloading the model %s. This happens once.", model_id)
            with suppress(errors.EntryNotFoundError):  # so that text search also works offline
                hf_hub_download(model_id, TOKENIZER_FILENAME, revision=revision)
        return Path(hf_hub_download(model_id, filename, revision=revision))
    except Exception as error:  # the HTTP client, Xet and the file system raise unrelated types
        if isinstance(error, errors.LocalEntryNotFoundError):
            reason = "the Hugging Face Hub cannot be reached"
        else:
            reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        filenames = ", ".join(dict.fromkeys((*MODEL_FILENAMES, filename)))
        raise ModelError(
            f"Cannot download {filename} of the model {model_id}: {reason}. Check the name and "
            "the connection, and run the command again. Without a connection, copy "
            f"{filenames} from https://huggingface.co/{model_id}/tree/{revision} "
            "into a directory, and pass that as `model`. To use the papers' layers alone, pass "
            "`model='none'`."
        ) from error
