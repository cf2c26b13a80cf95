"""Conversion of the names and values that a user typed to validated decisions."""

from dataclasses import replace
from functools import cache, cached_property

from vasari.errors import VasariError
from vasari.graph.connection import Graph
from vasari.graph.decisions import build_subject
from vasari.graph.links import read_artist_properties
from vasari.graph.lookup import read_work_summary
from vasari.ingest.museums.review_decisions import parse_verdict
from vasari.ingest.names.anachronisms import resolve_dated_credits
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.life_dates import (
    LifeDates,
    count_agreeing_dates,
    format_life_dates,
    parse_life_dates,
)
from vasari.pipeline.decisions.dates import parse_decided_date
from vasari.pipeline.decisions.ledger import DecisionLedger
from vasari.pipeline.ingest.artist_nodes import describe_artist_node
from vasari.pipeline.ingest.artist_succession import allocate_free_id
from vasari.records.catalogue import Artist, Credit
from vasari.records.decisions import Decision, DecisionKind, DecisionSubject, format_attribution
from vasari.records.links import RecordKey
from vasari.session.lookup import AmbiguousNameError, find_artist_or_work, find_work
from vasari.text import normalize_search_text


class DecisionBuilder:
    """Builds decisions on the works and artists in `graph`. New artists are put in `ledger`."""

    def __init__(self, graph: Graph, ledger: DecisionLedger) -> None:
        self._graph, self._ledger = graph, ledger

    def get_subject(self, node_id: str) -> DecisionSubject | None:
        """Return the work or the artist whose id is `node_id`, if there is one."""
        if artist := self._artists.get(node_id):
            return _convert_artist(artist)
        work = read_work_summary(self._graph, node_id)
        return build_subject(work, is_artist=False) if work else None

    def find_subject(self, name: str, kind: DecisionKind) -> DecisionSubject:
        """Resolve the id or approximate `name` to a subject of a decision of `kind`."""
        if kind not in ("link", "record"):
            return build_subject(find_work(self._graph, name), is_artist=False)
        if subject := self.get_subject(name):
            return subject
        # Unlike the general lookup, this also finds an artist who has no work yet.
        namesakes = [artist for artist in self._artists.values() if artist.name == name]
        if len(namesakes) == 1:
            return _convert_artist(namesakes[0])
        subject_kind, row = find_artist_or_work(self._graph, name)
        return build_subject(row, is_artist=subject_kind == "artist")

    def build_decision(
        self,
        kind: DecisionKind,
        subjects: list[DecisionSubject],
        value: str | bool,
        record_key: RecordKey | None = None,
    ) -> Decision:
        """Build the decision of `kind` that gives `value` for one or two `subjects`.

        Raises
        ------
        VasariError
            If `value` is invalid for `kind`, or the `subjects` do not suit it.
        """
        text = " ".join(str(value).split())
        if kind not in ("link", "record") and (artist := _find_artist_subject(subjects)):
            raise VasariError(
                f"A decision of the kind {kind} needs a work, got the artist {artist}."
            )
        if len(subjects) == 2:
            _check_pair(*subjects)
        if kind == "artist":
            return self._build_attribution(subjects[0], text)
        if kind == "date":
            parse_decided_date(text)
        elif (is_yes := parse_verdict(text)) is None:
            raise VasariError(f"The answer must be yes or no, got {text[:60]!r}.")
        else:
            text = "yes" if is_yes else "no"
        return Decision(kind, text, dict(enumerate(subjects)), record_key=record_key)

    @cached_property
    def _artists(self) -> dict[str, Artist]:
        nodes = read_artist_properties(self._graph)
        return {node["id"]: describe_artist_node(node) for node in nodes}

    def _build_attribution(self, work: DecisionSubject, text: str) -> Decision:
        work_credits = (Credit(text),) if text in self._artists else parse_credits(text)
        if not any(normalize_search_text(credit.name) for credit in work_credits):
            raise VasariError(f"An attribution needs a name, or the word anonymous, got {text!r}.")
        subjects, resolved_credits = {0: work}, []
        for position, credit in enumerate(work_credits, 1):
            if artist := self._resolve_credit(credit):
                subjects[position] = _convert_artist(artist)
                life = credit.life or self._format_distinguishing_dates(artist)
                resolved_credits.append(replace(credit, name=artist.name, life=life))
            else:
                resolved_credits.append(credit)
        decision = Decision("artist", "", subjects, tuple(resolved_credits))
        return replace(decision, value=format_attribution(decision))

    def _resolve_credit(self, credit: Credit) -> Artist | None:
        """Return the stored or the new artist whom `credit` names. None if it is anonymous."""
        if credit.name in self._artists:
            return self._artists[credit.name]
        if not (artist := resolve_dated_credits([(credit, None)], {}).get(credit)):
            return None
        if match := self._match_artist(credit):
            return match
        if artist.id in self._artists:
            artist = replace(artist, id=allocate_free_id(artist, set(self._artists)))
        self._artists[artist.id] = self._ledger.new_artists[artist.id] = artist
        return artist

    def _match_artist(self, credit: Credit) -> Artist | None:
        """Match the same words, or else a name with more words. Life dates must be compatible."""
        tokens, life = _split_name(credit.name), parse_life_dates(credit.life)
        same_names, longer_names = [], []
        for artist in self._artists.values():
            artist_tokens = _split_name(artist.name)
            if not tokens <= artist_tokens:
                continue
            date_count = count_agreeing_dates(life, LifeDates(artist.birth, artist.death))
            if date_count is not None and tokens == artist_tokens:
                same_names.append((date_count, artist))
            elif date_count or (date_count is not None and not credit.life):
                longer_names.append((date_count, artist))
        candidates = same_names or longer_names
        max_count = max((count for count, _ in candidates), default=0)
        matches = [artist for count, artist in candidates if count == max_count]
        if len(matches) > 1:
            descriptions = [
                f"{artist.id}  {artist.name} {format_life_dates(artist.birth, artist.death)}"
                for artist in matches
            ]
            raise AmbiguousNameError(credit.name, "artists", descriptions)
        return matches[0] if matches else None

    def _format_distinguishing_dates(self, artist: Artist) -> str | None:
        """Return the life dates of `artist` if the name alone would not identify them elsewhere."""
        tokens = _split_name(artist.name)
        is_ambiguous = any(
            candidate.id != artist.id and tokens <= _split_name(candidate.name)
            for candidate in self._artists.values()
        )
        return (is_ambiguous and format_life_dates(artist.birth, artist.death)) or None


@cache
def _split_name(name: str) -> frozenset[str]:
    """Return the normalized words of `name`. Each attribution compares those of every artist."""
    return frozenset(normalize_search_text(name).split())


def _convert_artist(artist: Artist) -> DecisionSubject:
    return DecisionSubject("artist", artist.id, artist.name, artist.name)


def _find_artist_subject(subjects: list[DecisionSubject]) -> str | None:
    return next((subject.label for subject in subjects if subject.kind == "artist"), None)


def _check_pair(first: DecisionSubject, second: DecisionSubject) -> None:
    if first.id == second.id:
        raise VasariError(f"Both are {first.description}. Name two different ones.")
    if first.kind != second.kind:
        raise VasariError(
            f"A link joins two artists or two works, got the {first.kind} {first.description} and "
            f"the {second.kind} {second.description}."
        )
