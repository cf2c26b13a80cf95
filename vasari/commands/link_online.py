"""The `link` command for Wikidata: look up the artists through its API."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from vasari.commands.link import link_records
from vasari.errors import VasariError
from vasari.pipeline.linking.report import LinkReport
from vasari.pipeline.linking.state import LinkState
from vasari.progress import create_progress_bar
from vasari.records.links import Subject
from vasari.records.museums import Record
from vasari.session.session import Session

logger = logging.getLogger(__name__)

_SOURCE = "wikidata"
_MAX_CONSECUTIVE_FAILURES = 3


def link_artists_online(session: Session, *, root: str | None = None) -> LinkReport:
    """Look up the artists in Wikidata, and link them by the same rules as records from a file.

    This sends the artists' names and identifiers to the server. Artists who are already linked to
    Wikidata are skipped, so a second call resumes an interrupted one.

    See `vasari.Workspace.link_online`.

    Raises
    ------
    VasariError
        If the look-up is abandoned and every request so far has failed.
    """
    artists = _find_unlinked_artists(LinkState(session.graph))
    records: list[Record] = []
    try:
        failures = _fetch_candidates(artists, root, records)
    except KeyboardInterrupt:
        link_records(session, records)
        raise
    return replace(link_records(session, records), failures=failures)


def _find_unlinked_artists(state: LinkState) -> list[Subject]:
    """Return the artists not yet linked to Wikidata, with the identifiers from their links."""
    subjects = state.index.subjects
    identifiers_by_artist = {
        subject.id: set(subject.ids) for subject in subjects.values() if subject.kind == "person"
    }
    linked_artist_ids = set()
    for link in state.compute_result().links:
        record = state.records[link.record_key]
        if record.kind == "person":
            identifiers_by_artist[link.subject_id].update(record.ids)
            # A record without a name is only a reference from another entity.
            if record.source == _SOURCE and record.name:
                linked_artist_ids.add(link.subject_id)
    return [
        replace(subjects[artist_id], ids=frozenset(identifiers_by_artist[artist_id]))
        for artist_id in sorted(identifiers_by_artist.keys() - linked_artist_ids)
    ]


def _fetch_candidates(
    artists: Sequence[Subject], api_url: str | None, records: list[Record]
) -> list[str]:
    """Append the candidates of each of `artists` to `records`, and return the error messages.

    An artist's candidates are appended together, so `records` is consistent after an interruption.
    """
    from vasari.ingest.remote import wikimedia
    from vasari.ingest.remote.artist_search import find_artist_candidates
    from vasari.ingest.remote.client import HttpClient
    from vasari.ingest.remote.errors import FetchError, RateLimitError, SkippedRecordError

    failures, consecutive_failure_count = [], 0
    root_urls = [api_url or wikimedia.WIKIDATA_API_URL]
    with (
        closing(HttpClient(wikimedia.RATE_LIMIT_POLICY, root_urls)) as client,
        create_progress_bar("Wikidata", len(artists), "artists") as progress_bar,
    ):
        api = wikimedia.WikimediaApi(client, api_url)
        for attempt_count, artist in enumerate(artists, 1):
            try:
                records += find_artist_candidates(api, str(artist.name), artist.ids)
                consecutive_failure_count = 0
            except SkippedRecordError as error:
                logger.warning(
                    "%s: %s. Give a wikidata_id in a table of artists.", artist.name, error
                )
            except FetchError as error:
                failures.append(f"Could not look up {artist.name}: {error}.")
                consecutive_failure_count += 1
                if (
                    isinstance(error, RateLimitError)
                    or consecutive_failure_count == _MAX_CONSECUTIVE_FAILURES
                ):
                    if consecutive_failure_count == attempt_count:
                        raise VasariError(f"Cannot query Wikidata: {error}.") from error
                    break
            progress_bar.update()
    if failures:
        failures.append("The look-up is incomplete. Run it again to resume.")
    return failures
