"""Match the image references in catalogue rows to image files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from vasari.ingest.catalogue.cells import clean_text, normalize_integer
from vasari.ingest.catalogue.file_listing import (
    SUPPORTED_IMAGE_EXTENSIONS,
    get_extension,
    is_image_filename,
)
from vasari.ingest.names.normalization import split_normalized_words

_MAX_SUFFIX_DEPTH = 8
"""The maximum number of trailing directories compared when whole paths differ."""

_CANONICAL_EXTENSIONS = {"jpeg": "jpg", "tiff": "tif"}
_DOCUMENT_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|pdf|json|xml)$", re.IGNORECASE)
"""A page, a document or a sidecar file is often named after the image that it describes."""
_IIIF_SUFFIX = re.compile(
    r"/(?:full/[^/]+/\d+/(?:default|native|color)\.\w+|(?:info|manifest)\.json)$"
)


@dataclass(frozen=True)
class _NormalizedPath:
    """A path's `original` text, and its components after case folding and NFC normalization."""

    original: str
    directories: tuple[str, ...]
    stem: str
    extension: str


type _KeyFunction = Callable[[_NormalizedPath], Hashable]


@dataclass(frozen=True)
class ImageMatches:
    """The result of `ImageIndex.match_references`.

    Attributes
    ----------
    image_indices
        The index of the image for each matched reference.
    ambiguous_references
        Unmatched references that fit several images, or compete with another for one image.
    """

    image_indices: dict[str, int]
    ambiguous_references: set[str]


class ImageIndex:
    """The normalized paths of `images`, against which several columns can be matched.

    `images` are relative to `root`, the absolute path of the image directory. The attribute `files`
    has them with forward slashes.
    """

    def __init__(self, images: Sequence[PurePath], root: PurePath) -> None:
        self.files = [image.as_posix() for image in images]
        self._paths = dict(enumerate(map(_normalize_path, self.files)))
        self._filenames = {image.name for image in images}
        self._root_directories = _normalize_path(f"{root.as_posix()}/x").directories

    @cached_property
    def _loose_keys(self) -> set[str]:
        return {key for path in self._paths.values() for key in _list_loose_keys(path)}

    def has_filename(self, name: str) -> bool:
        """Return whether an image has exactly the filename `name`."""
        return name in self._filenames

    def has_candidate(self, reference: str) -> bool:
        """Return whether the filename of `reference` resembles an image's, in any directory."""
        return not self._loose_keys.isdisjoint(_list_loose_keys(_normalize_reference(reference)))

    def match_references(self, references: Sequence[str]) -> ImageMatches:
        """Match `references` (paths, filenames, stems or URLs), accepting only unambiguous pairs.

        Stricter comparisons run first: the exact path, the whole normalized path, then ever fewer
        trailing directories. Normalized filenames are compared with their extension, without it,
        and finally without punctuation. Empty references are ignored.
        """
        paths = {
            reference: _normalize_reference(reference) for reference in references if reference
        }
        matcher = _PathMatcher(paths, dict(self._paths), self._root_directories)
        matcher.match_by_key(lambda path: path.original)
        for filename_key in _FILENAME_KEYS:
            matcher.match_by_key(partial(_build_full_path_key, filename_key))
        max_depth = max((len(path.directories) for path in matcher.references.values()), default=0)
        for depth in range(min(max_depth, _MAX_SUFFIX_DEPTH), -1, -1):
            for filename_key in _FILENAME_KEYS:
                matcher.match_by_suffix(filename_key, depth)
        return ImageMatches(matcher.matched, matcher.ambiguous - set(matcher.matched))


def _normalize_reference(reference: str) -> _NormalizedPath:
    return _normalize_path(_DOCUMENT_EXTENSION.sub("", _extract_path(reference)))


def _list_loose_keys(path: _NormalizedPath) -> tuple[str, str]:
    return _build_fuzzy_key(path), _build_integer_key(path)


def _extract_path(reference: str) -> str:
    """Convert a quoted path, Windows path or URL to a path with forward slashes."""
    path = reference.strip("\"'").replace("\\", "/")
    if re.match(r"[a-z]+://[^\[\]]*$", path, re.IGNORECASE):
        path = unquote(urlsplit(path).path)
    # Every IIIF image URL has the same suffix, and the image's identifier precedes it.
    path = _IIIF_SUFFIX.sub("", path)
    return re.sub(r"^(?:\./)+", "", path)


def _normalize_path(path: str) -> _NormalizedPath:
    normalized = unicodedata.normalize("NFC", clean_text(path).casefold())
    parts = [part for part in normalized.split("/") if part not in ("", ".", "..")]
    *directories, filename = parts or [""]
    extension = get_extension(filename) if is_image_filename(filename) else ""
    stem = filename[: -len(extension) - 1] if extension else filename
    return _NormalizedPath(
        path, tuple(directories), stem, _CANONICAL_EXTENSIONS.get(extension, extension)
    )


def _build_fuzzy_key(path: _NormalizedPath) -> str:
    """Drop leading zeros and punctuation, which spreadsheets and downloads alter, from the stem."""
    return "-".join(split_normalized_words(unquote(path.stem))).lstrip("0") or path.stem


def _build_integer_key(path: _NormalizedPath) -> str:
    """Read the stem "436.0" as 436, since a dataframe library writes ids with gaps as floats."""
    return normalize_integer(path.stem).lstrip("0") or path.stem


_FILENAME_KEYS: tuple[_KeyFunction, ...] = (
    lambda path: (path.stem, path.extension),
    lambda path: path.stem,
    _build_fuzzy_key,
    _build_integer_key,
)
"""Ways to compare filenames, strictest first."""


def _build_full_path_key(filename_key: _KeyFunction, path: _NormalizedPath) -> Hashable:
    return path.directories, filename_key(path)


class _PathMatcher:
    """Match paths in successive passes, removing matched items from `references` and `images`."""

    def __init__(
        self,
        references: dict[str, _NormalizedPath],
        images: dict[int, _NormalizedPath],
        root_directories: tuple[str, ...],
    ) -> None:
        self.references, self.images = references, images
        self.matched: dict[str, int] = {}
        self.ambiguous: set[str] = set()
        self._root_directories = root_directories
        self._image_directories = {name for path in images.values() for name in path.directories}
        self._referenced_suffixes = {
            path.directories[start:]
            for path in references.values()
            for start in range(len(path.directories))
        }

    def match_by_key(
        self,
        key: _KeyFunction,
        image_key: _KeyFunction | None = None,
        can_match: Callable[[_NormalizedPath, _NormalizedPath], bool] = lambda *_: True,
    ) -> None:
        """Match references and images whose keys are equal, unique and not None.

        `image_key` defaults to `key`. `can_match` may reject a (reference, image) pair.
        """
        if not (self.references and self.images):
            return
        references_by_key, indices_by_key = defaultdict(list), defaultdict(list)
        for reference, path in self.references.items():
            references_by_key[key(path)].append(reference)
        for index, path in self.images.items():
            indices_by_key[(image_key or key)(path)].append(index)
        for shared_key in (references_by_key.keys() & indices_by_key.keys()) - {None}:
            references = references_by_key[shared_key]
            indices = [
                index
                for index in indices_by_key[shared_key]
                if self.images[index].extension in SUPPORTED_IMAGE_EXTENSIONS
            ] or indices_by_key[shared_key]
            distinct_paths = {
                _build_full_path_key(_FILENAME_KEYS[0], self.references[reference])
                for reference in references
            }
            if len(distinct_paths) > 1 or len(indices) > 1:
                self.ambiguous.update(references)
            elif can_match(self.references[references[0]], self.images[indices[0]]):
                del self.images[indices[0]]
                for reference in references:
                    self.matched[reference] = indices[0]
                    del self.references[reference]

    def match_by_suffix(self, filename_key: _KeyFunction, depth: int) -> None:
        """Match paths whose `filename_key` and last `depth` directories are equal."""

        def build_suffix_key(prefix: tuple[str, ...], path: _NormalizedPath) -> Hashable:
            directories = prefix + path.directories
            if len(directories) < depth:
                return None
            return directories[len(directories) - depth :], filename_key(path)

        def can_match(reference: _NormalizedPath, image: _NormalizedPath) -> bool:
            """Reject paths that diverge at a directory which the other side also contains."""
            image_suffix = (self._root_directories + image.directories)[-depth - 1 :]
            if (
                len(reference.directories) == depth
                or reference.directories[-depth - 1 :] == image_suffix
            ):
                return True
            if len(image.directories) > depth and not re.match(r"/|[a-zA-Z]:", reference.original):
                return False  # a/1.jpg is not b/1.jpg, but C:/scans/1.jpg may have moved there
            names_other_directory = reference.directories[-depth - 1] in self._image_directories
            return not names_other_directory and image_suffix not in self._referenced_suffixes

        self.match_by_key(
            partial(build_suffix_key, ()),
            partial(build_suffix_key, self._root_directories),
            can_match,
        )
