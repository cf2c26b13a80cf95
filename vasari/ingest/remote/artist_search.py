"""Search Wikidata for an artist's candidate records. Record linkage chooses among them."""

import re

from vasari.ingest.museums import wikidata
from vasari.ingest.remote.errors import SkippedRecordError
from vasari.ingest.remote.wikimedia import REQUEST_BATCH_SIZE, WikimediaApi
from vasari.records.museums import Record

_OCCUPATION_IDS = {
    "painter": "Q1028181",
    "artist": "Q483501",
    "visual artist": "Q3391743",
    "printmaker": "Q11569986",
    "draughtsperson": "Q15296811",
    "illustrator": "Q644687",
    "sculptor": "Q1281618",
    "photographer": "Q33231",
}
_OCCUPATION_FILTER = "haswbstatement:" + "|".join(
    f"P106={item}" for item in _OCCUPATION_IDS.values()
)
_ULAN_FILTER_PREFIX = "haswbstatement:P245="
_MAX_NAME_LENGTH = 120  # a search string is limited to 300 characters


def find_artist_candidates(api: WikimediaApi, name: str, ids: frozenset[str]) -> list[Record]:
    """Find the people who have one of `ids` or, if there are none, all artists called `name`.

    Parameters
    ----------
    api
        The Wikidata API.
    name
        The artist's name.
    ids
        Authority ids as "scheme:value". The schemes "wikidata" and then "ulan" are used.

    Raises
    ------
    SkippedRecordError
        If more artists match `name` than fit in one request. A partial list could make a namesake
        appear unique.
    """
    parsed_ids = sorted(identifier.partition(":")[::2] for identifier in ids)
    entity_ids = [value for scheme, value in parsed_ids if scheme == "wikidata"]
    for scheme, value in parsed_ids:
        if scheme == "ulan" and not entity_ids:
            entity_ids += api.search_entities(_ULAN_FILTER_PREFIX + value)[0]
    if people := _fetch_people(api, entity_ids):
        return people
    label = " ".join(re.sub(r'["\\]', " ", name[:_MAX_NAME_LENGTH]).split())
    entity_ids, total = api.search_entities(f'inlabel:"{label}" {_OCCUPATION_FILTER}')
    if total > REQUEST_BATCH_SIZE:
        raise SkippedRecordError(f"{total} artists have this name")
    return _fetch_people(api, entity_ids)


def _fetch_people(api: WikimediaApi, entity_ids: list[str]) -> list[Record]:
    entities = api.fetch_entities(entity_ids).values()
    records = (record for entity in entities for record in wikidata.read_entity(entity))
    return [record for record in records if record.kind == "person"]
