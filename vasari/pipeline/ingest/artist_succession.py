"""Assignment of the stored artist nodes to the artists of a new resolution.

An artist's id derives from their name, so it can change, or pass to a namesake. A node therefore
follows its works and its life dates, and not its id.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count

from vasari.ingest.names.life_dates import LifeDates, count_agreeing_dates
from vasari.ingest.names.normalization import parse_name
from vasari.ingest.names.similarity import has_conflicting_given_names, is_similar_name
from vasari.records.catalogue import Artist, Credit
from vasari.records.works import Credits, StoredWork

_MIN_RESPELLING_RATIO = 0.85


def find_successors(
    nodes: Mapping[str, Artist],
    stored_works: Sequence[StoredWork],
    credits_by_work: Mapping[str, Credits],
    overrides: Mapping[str, str],
) -> dict[str, Artist]:
    """Map the id of each artist node to the artist that it becomes, if that person has a credit.

    Parameters
    ----------
    nodes
        The stored artists, by id.
    stored_works
        The works, with their credits before the new resolution.
    credits_by_work
        The credits of all works after it.
    overrides
        Maps a spelling to the artist that it names.

    Returns
    -------
    dict of str to Artist
        Several nodes can have one successor. The one with most works comes first.
    """
    successors = _follow_credits(nodes, stored_works, credits_by_work)
    artists_by_key = defaultdict(set)
    for work_credits in credits_by_work.values():
        for credit, artist in work_credits:
            if artist:
                for key in (artist.id, artist.name, credit.name):
                    artists_by_key[key].add(artist)
    # These nodes have no works left, and exist because of what a user has added to them.
    for node in (node for node in nodes.values() if node.id not in successors):
        keys = (node.id, node.name, overrides.get(node.name, node.name))
        namesakes = {artist for key in keys for artist in artists_by_key.get(key, ())}
        if successor := _select_namesake(node, namesakes):
            successors[node.id] = successor
    return successors


def allocate_free_id(node: Artist, used_ids: set[str]) -> str:
    """Return an id for `node` that is not in `used_ids`, and add it to the set."""
    year = node.birth or node.death
    stem = f"{node.id}-{abs(year)}" if year else node.id
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    used_ids.add(free_id := next(filter(lambda text: text not in used_ids, candidates)))
    return free_id


def _follow_credits(
    nodes: Mapping[str, Artist],
    stored_works: Sequence[StoredWork],
    credits_by_work: Mapping[str, Credits],
) -> dict[str, Artist]:
    """Follow each node's credits. After a split, life dates decide, and then the most works."""
    counts: Counter[tuple[str, Artist]] = Counter()
    unchanged_pairs = set()
    for work in stored_works:
        for old_credit, old_artist in work.credits:
            if old_artist and old_artist.id in nodes:
                for artist, is_unchanged in _list_heirs(old_credit, work, credits_by_work[work.id]):
                    counts[old_artist.id, artist] += 1
                    if is_unchanged:
                        unchanged_pairs.add((old_artist.id, artist))

    def get_sort_key(pair: tuple[str, Artist]) -> tuple[object, ...]:
        node_id, artist = pair
        date_count = _count_agreeing_dates(nodes[node_id], artist) or 0
        return -date_count, pair not in unchanged_pairs, -counts[pair], node_id, artist.id

    successors: dict[str, Artist] = {}
    for node_id, artist in sorted(counts, key=get_sort_key):
        successors.setdefault(node_id, artist)
    continuing_artists = {
        artist for node_id, artist in successors.items() if (node_id, artist) in unchanged_pairs
    }
    # A work that moves to another stored artist with other life dates was misattributed.
    pairs = [
        (node_id, artist)
        for node_id, artist in successors.items()
        if (node_id, artist) in unchanged_pairs
        or artist not in continuing_artists
        or _count_agreeing_dates(nodes[node_id], artist) is not None
    ]
    return dict(sorted(pairs, key=lambda pair: -counts[pair]))


def _list_heirs(
    old_credit: Credit, work: StoredWork, new_credits: Credits
) -> list[tuple[Artist, bool]]:
    """List the artists of the `new_credits` that continue `old_credit`, and if they equal it."""
    if heirs := [
        (artist, True) for credit, artist in new_credits if artist and credit == old_credit
    ]:
        return heirs
    other_credits = {credit for credit, _ in work.credits}
    old_artist = dict(work.credits)[old_credit]
    return [
        (artist, False)
        for credit, artist in new_credits
        if artist
        and credit not in other_credits
        and (
            _is_respelling(old_credit.name, credit.name)
            or (old_artist is not None and _is_same_person(old_artist, artist))
        )
    ]


def _is_respelling(first: str, second: str) -> bool:
    """Return whether the name `second` corrects `first`, as opposed to naming someone else."""
    names = parse_name(first), parse_name(second)
    if len({name.generation for name in names} - {None}) > 1:
        return False
    if names[0].letters == names[1].letters or is_similar_name(*names, both_dates_agree=False):
        return True
    ratio = SequenceMatcher(None, names[0].letters, names[1].letters).ratio()
    return ratio >= _MIN_RESPELLING_RATIO and not has_conflicting_given_names(*names)


def _is_same_person(first: Artist, second: Artist) -> bool:
    return _count_agreeing_dates(first, second) == 2 and is_similar_name(
        parse_name(first.name), parse_name(second.name), both_dates_agree=True
    )


def _select_namesake(node: Artist, namesakes: Iterable[Artist]) -> Artist | None:
    """Return the one of `namesakes` whose life dates fit `node` best, or None if there is none."""
    scores = {
        artist: (date_count, artist.id == node.id)
        for artist in namesakes
        if (date_count := _count_agreeing_dates(node, artist)) is not None
    }
    closest_artists = [artist for artist, score in scores.items() if score == max(scores.values())]
    return closest_artists[0] if len(closest_artists) == 1 else None


def _count_agreeing_dates(first: Artist, second: Artist) -> int | None:
    return count_agreeing_dates(
        LifeDates(first.birth, first.death), LifeDates(second.birth, second.death)
    )
