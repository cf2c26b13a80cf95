from contextlib import closing

import pytest

from tests.mock_services import make_painter_entity, serve_wikimedia
from vasari.ingest.remote.artist_search import find_artist_candidates
from vasari.ingest.remote.client import HttpClient
from vasari.ingest.remote.errors import SkippedRecordError
from vasari.ingest.remote.wikimedia import RATE_LIMIT_POLICY, WikimediaApi


def test_find_artist_candidates_prefers_ids_and_skips_common_names(mock_server):
    people = [
        make_painter_entity(f"Q{number}", f"Painter {number}", 1600, 1670) for number in range(60)
    ]
    hits = {
        "P245=500900001": ["Q2"],
        '"Brink"': ["Q3"],
        '"Jan Smit"': [person["id"] for person in people],
    }
    api_url = serve_wikimedia(
        mock_server,
        people,
        lambda search_text: next(
            (hits[fragment] for fragment in hits if fragment in search_text), []
        ),
    )
    with closing(HttpClient(RATE_LIMIT_POLICY, [api_url])) as client:

        def find_names(name, *ids):
            return [
                person.name
                for person in find_artist_candidates(
                    WikimediaApi(client, api_url), name, frozenset(ids)
                )
            ]

        assert find_names("Brink", "wikidata:Q1", "ulan:500900001") == ["Painter 1"]
        assert find_names("Brink", "ulan:500900001") == ["Painter 2"]
        assert find_names("Brink", "wikidata:Q999") == ["Painter 3"]
        assert find_names('Nobody" OR "Brink') == []
        with pytest.raises(SkippedRecordError, match="60 artists"):
            find_names("Jan Smit")
