"""Resolution of exact ids, files and full names, for the commands that change data.

Only letter case and white space may differ in a name. Anything else that resembles it is suggested
in the error message, and never selected.
"""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from vasari.errors import NotFound
from vasari.graph.removal import WorkRow
from vasari.session.lookup import AmbiguousNameError, describe_work, is_file_path, resolve_path
from vasari.text import fold_case, normalize_search_text

_MAX_SUGGESTIONS = 5
_MIN_SUGGESTION_SIMILARITY = 0.75


class ExactIndex:
    """Finds works among `works`. `noun` describes one in messages, such as "removed work"."""

    def __init__(self, works: Sequence[WorkRow], noun: str) -> None:
        self._works, self._noun = works, noun
        self._works_by_id = {work["id"]: work for work in works}

    def match_works(self, name: str) -> list[WorkRow]:
        """Return the work with the id `name`, or else all with that path, file or full name."""
        if name in self._works_by_id:
            return [self._works_by_id[name]]
        keys = (("path", resolve_path(name)), ("file", name), ("name", fold_case(name)))
        matches = (work for key in keys for work in self._works_by_key.get(key, ()))
        return list({work["id"]: work for work in matches}.values())

    def find_work(self, name: str) -> WorkRow:
        """Return the only result of `match_works`. Raises `NotFound` if there is not one."""
        matches = self.match_works(name)
        if len(matches) > 1:
            raise AmbiguousNameError(name, f"{self._noun}s", list(map(_format_work, matches)))
        if not matches:
            raise NotFound(
                f"No {self._noun} matches {name!r} exactly, by id, file or full title."
                + _format_suggestions(self._suggest_works(name))
            )
        return matches[0]

    def find_artist_work_ids(self, name: str) -> set[str]:
        """Return the ids of the autograph works of the artist with the id or full name `name`."""
        names = {key: str(value) for work in self._works for key, value in work["creators"]}
        artist_ids = [name] if name in names else _match_names(name, names)
        if len(artist_ids) > 1:
            raise AmbiguousNameError(
                name, "artists", [f"{key}  {names[key]}" for key in artist_ids]
            )
        if not artist_ids:
            raise NotFound(
                f"No artist of a {self._noun} matches {name!r} exactly, by id or full name."
                + _format_suggestions(names[key] for key in _find_similar_keys(name, names))
            )
        return {work["id"] for work in self._works if artist_ids[0] in dict(work["creators"])}

    def find_collection_work_ids(self, name: str) -> set[str]:
        """Return the ids of the works in the collection with the full name `name`."""
        names = {str(x): str(x) for work in self._works if (x := work["collection"]) is not None}
        if not (matches := _match_names(name, names)):
            raise NotFound(
                f"No collection of a {self._noun} matches {name!r} exactly."
                + _format_suggestions(_find_similar_keys(name, names))
            )
        return {work["id"] for work in self._works if str(work["collection"]) in matches}

    @cached_property
    def _works_by_key(self) -> dict[tuple[str, str | None], list[WorkRow]]:
        works_by_key: dict[tuple[str, str | None], list[WorkRow]] = defaultdict(list)
        for work in self._works:
            works_by_key["path", work["path"]].append(work)
            works_by_key["file", work["file"]].append(work)
            for name in _list_full_names(work):
                works_by_key["name", fold_case(name)].append(work)
        return works_by_key

    def _suggest_works(self, name: str) -> list[str]:
        if is_file_path(name):
            basename = PurePosixPath(name.replace("\\", "/")).name.casefold()
            works = [x for x in self._works if PurePosixPath(x["file"]).name.casefold() == basename]
        else:
            texts = {work["id"]: f"{describe_work(work)} {work['file']}" for work in self._works}
            works = [self._works_by_id[work_id] for work_id in _find_similar_keys(name, texts)]
        return list(map(_format_work, works))


def _list_full_names(work: WorkRow) -> list[str]:
    """List the title of `work` alone, after its artist, and as commands print it with its year."""
    if not work["title"]:
        return []
    title, artist = str(work["title"]), work["artist"]
    return [title, f"{artist}, {title}" if artist else title, describe_work(work)]


def _match_names(name: str, names: Mapping[str, str]) -> list[str]:
    """Return the keys of the `names` that equal `name`."""
    normalized_name = fold_case(name)
    return [key for key, value in names.items() if fold_case(value) == normalized_name]


def _find_similar_keys(name: str, texts: Mapping[str, str]) -> list[str]:
    """Return the keys of the `texts` that contain the words of `name`, or else resemble it."""
    query = normalize_search_text(name)
    if not query:
        return []
    normalized = {key: normalize_search_text(text) for key, text in texts.items()}
    tokens = query.split()
    keys = [key for key, text in normalized.items() if all(token in text for token in tokens)]
    if keys:
        return sorted(keys, key=lambda key: not set(tokens) <= set(normalized[key].split()))
    close_texts = difflib.get_close_matches(
        query, set(normalized.values()), _MAX_SUGGESTIONS, _MIN_SUGGESTION_SIMILARITY
    )
    return [key for key, text in normalized.items() if text in close_texts]


def _format_work(work: WorkRow) -> str:
    return f"{work['id']}  {describe_work(work)}  ({work['path']})"


def _format_suggestions(suggestions: Iterable[str]) -> str:
    lines = list(suggestions)[:_MAX_SUGGESTIONS]
    return "\n  ".join([" Did you mean:", *lines]) if lines else ""
