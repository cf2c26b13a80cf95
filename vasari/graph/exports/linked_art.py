"""Linked Art (https://linked.art/model/) export of works and artists.

Every computed value is an `AttributeAssignment` carried out by Vasari. No statement asserts that
one work or artist did influence another.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from vasari.concepts import aat
from vasari.graph.connection import Row
from vasari.graph.exports.decisions import list_confirmed_links
from vasari.graph.exports.linked_art_patterns import (
    JsonObject,
    ReferenceBuilder,
    build_display_name,
    build_identifier,
    build_name,
    build_node,
    build_statement,
    build_term,
    build_timespan,
)
from vasari.graph.exports.linked_art_production import build_production
from vasari.graph.exports.source import ExportSource
from vasari.records.decisions import Decision
from vasari.registry.scores import SCORES

CONTEXT_URL = "https://linked.art/ns/v1/linked-art.json"
IRI_PATTERN = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:[^\x00-\x20\x7f<>\"{}|\\^`]*")

type FactExtractor = Callable[[Row], Mapping[str, object]]
"""Maps a work's properties to standard facts such as `medium` and `accession_number`."""

_URI_DELIMITERS = "%:/?#[]@!$&'()*+,;="
_STATEMENT_TERMS = {
    "medium": (aat.MATERIAL_STATEMENT, "Material Statement"),
    "size": (aat.DIMENSION_STATEMENT, "Dimension Statement"),
    "rights": (aat.RIGHTS_STATEMENT, "Copyright/License Statement"),
}
# Property key: (pattern of the identifier, prefix of its IRI).
_AUTHORITIES = {
    "wikidata_id": (r"Q\d+", "http://www.wikidata.org/entity/"),
    "ulan_id": (r"500\d{6}", "http://vocab.getty.edu/ulan/"),
    "viaf_id": (r"\d+", "http://viaf.org/viaf/"),
    "rkd_id": (r"\d+", "https://rkd.nl/artists/"),
}
_DOCUMENTED_LINK_LABELS = {"INFLUENCED": "influenced by", "TAUGHT": "student of"}
_CONFIRMED_LINK_LABEL = "influenced by, as a researcher has decided"
_COMPUTED_LINK_LABEL = "may have been influenced by"
_COMPUTED_LINK_CAUTION = (
    "Computed from visual resemblance and dates. It is a hypothesis, and no record of contact."
)


class LinkedArtBuilder:
    """Builds the Linked Art records of `source`, with IRIs that start with `base_iri`."""

    def __init__(self, source: ExportSource, base_iri: str, extract_facts: FactExtractor) -> None:
        self._source = source
        self._references = ReferenceBuilder(base_iri)
        self._extract_facts = extract_facts
        self._shared_wikidata_ids = {
            wikidata_id for [wikidata_id] in source.graph.stream("exports/shared_wikidata_ids")
        }

    def iter_records(self) -> Iterator[JsonObject]:
        """Yield one record per work and then one per artist, each in order of id.

        The record of a group, a set or a visual item follows the first record that refers to it.
        """
        for work, work_credits, record_uris, links in self._stream_nodes("Artwork"):
            yield self._build_work(work, work_credits, record_uris, links)
            yield from self._references.pop_records()
        for artist, _, record_uris, links in self._stream_nodes("Artist"):
            yield self._build_person(artist, record_uris, links)
            yield from self._references.pop_records()

    def _stream_nodes(self, label: str) -> Iterator[tuple[Row, list[Row], list[str], list[Row]]]:
        source = self._source
        rows = source.stream_per_node("linked_art", label, include_computed=source.state.is_current)
        for properties, node_credits, record_uris, links in rows:
            visible_links = [link for link in links if link["id"] not in source.hidden_ids]
            yield source.filter_properties(properties), node_credits, record_uris, visible_links

    def _build_work(
        self, work: Row, work_credits: list[Row], record_uris: list[str], links: list[Row]
    ) -> JsonObject:
        references, facts = self._references, self._extract_facts(work)
        identifiers = [build_name(work["title"])] if "title" in work else []
        if accession_number := facts.get("accession_number"):
            identifiers.append(
                build_identifier(accession_number, aat.ACCESSION_NUMBER, "Accession Number")
            )
        statements = [
            build_statement(facts[key], *term)
            for key, term in _STATEMENT_TERMS.items()
            if key in facts
        ]
        influences = [
            self._build_computed_link(link, references.build_work(link["id"], link["name"]))
            | {"assigned_property": "influenced_by"}
            for link in links
            if link["type"] not in _DOCUMENTED_LINK_LABELS
        ]
        for decision in self._confirmed_links[work["id"]]:
            earlier = decision.subjects[0]
            influencer = references.build_work(earlier.id, earlier.description)
            assignment = self._build_confirmed_link(decision, influencer)
            influences.append(assignment | {"assigned_property": "influenced_by"})
        custodians = [self._build_group(facts["institution"])] if "institution" in facts else None
        # A Wikidata id that several works share identifies their artist.
        is_id_shared = work.get("wikidata_id") in self._shared_wikidata_ids
        authority_keys = [] if is_id_shared else ["wikidata_id"]
        reference = references.build_work(work["id"], work.get("title") or work.get("file"))
        return reference | build_node(
            "HumanMadeObject",
            classified_as=[build_term(aat.ARTWORK, "Artwork")],
            identified_by=identifiers,
            referred_to_by=statements,
            produced_by=build_production(work, work_credits, influences, references),
            current_custodian=custodians,
            member_of=[self._build_set(work["collection"])] if "collection" in work else None,
            shows=[self._build_visual_item(work, reference["_label"])] if "style" in work else None,
            equivalent=_build_equivalents("HumanMadeObject", record_uris, work, authority_keys),
            attributed_by=self._build_score_assignments(work),
        )

    def _build_person(self, artist: Row, record_uris: list[str], links: list[Row]) -> JsonObject:
        references = self._references
        birth = build_timespan(artist.get("birth"), artist.get("birth"))
        death = build_timespan(artist.get("death"), artist.get("death"))
        classifications = []
        if nationality := artist.get("nationality"):
            term = build_term(aat.NATIONALITY, "Nationality")
            classifications = [references.build_concept(nationality) | {"classified_as": [term]}]
        assignments = []
        for link in links:
            influencer = references.build_person(link["id"], link["name"])
            if link["type"] in _DOCUMENTED_LINK_LABELS:
                assignments.append(self._build_documented_link(link, influencer))
            else:
                assignments.append(self._build_computed_link(link, influencer))
        for decision in self._confirmed_links[artist["id"]]:
            influencer = references.build_person(
                decision.subjects[0].id, decision.subjects[0].label
            )
            assignments.append(self._build_confirmed_link(decision, influencer))
        return references.build_person(artist["id"], artist["name"]) | build_node(
            "Person",
            classified_as=classifications,
            identified_by=[build_name(artist["name"])],
            born=birth and build_node("Birth", timespan=birth),
            died=death and build_node("Death", timespan=death),
            equivalent=_build_equivalents("Person", record_uris, artist, _AUTHORITIES),
            attributed_by=assignments,
        )

    def _build_group(self, name: object) -> JsonObject:
        references = self._references
        return references.register_record(references.build_reference("Group", "group", name))

    def _build_set(self, collection: str) -> JsonObject:
        return self._references.register_record(
            self._references.build_reference("Set", "set", collection),
            classified_as=[build_term(aat.COLLECTION, "Collection")],
        )

    def _build_visual_item(self, work: Row, title: str) -> JsonObject:
        references = self._references
        style = references.build_concept(work["style"])
        style["classified_as"] = [build_term(aat.STYLE, "Style")]
        reference = references.build_reference("VisualItem", "visual", work["id"], title)
        return references.register_record(reference, classified_as=[style])

    def _build_vasari_assignment(self, **fields: object) -> JsonObject:
        """Build an `AttributeAssignment` carried out by Vasari when the analysis finished."""
        state = self._source.state
        software = self._references.build_reference(
            "Group", "software", f"vasari-{state.version}", f"Vasari {state.version} (software)"
        )
        timestamp = str(state.finished_at).replace("+00:00", "Z")
        return build_node(
            "AttributeAssignment",
            carried_out_by=[self._references.register_record(software)],
            timespan=build_node("TimeSpan", begin_of_the_begin=timestamp, end_of_the_end=timestamp),
            **fields,
        )

    def _build_dimension(self, name: str, value: float) -> JsonObject:
        label = f"{name}: {SCORES[name].meaning}"
        return build_node(
            "Dimension",
            classified_as=[self._references.build_concept(f"vasari-{name}", label)],
            value=value,
            unit=build_term(aat.NUMBERS, "numbers", node_type="MeasurementUnit"),
        )

    def _build_score_assignments(self, work: Row) -> list[JsonObject]:
        dimensions = [
            self._build_dimension(score, work[score])
            for score in SCORES
            if math.isfinite(work.get(score, math.nan))
        ]
        if not dimensions:
            return []
        return [self._build_vasari_assignment(assigned_property="dimension", assigned=dimensions)]

    def _build_computed_link(self, link: Row, influencer: JsonObject) -> JsonObject:
        layer_note = f" Closest in: {', '.join(link['layers'])}." if link["layers"] else ""
        statements = [build_statement(_COMPUTED_LINK_CAUTION + layer_note)]
        if link["score"]:  # the schema allows no `dimension` on an assignment
            concept = self._references.build_concept("vasari-score", "score")
            statements.append(
                build_node("LinguisticObject", classified_as=[concept], content=str(link["score"]))
            )
        return self._build_vasari_assignment(
            classified_as=[
                build_term(aat.POSSIBLY, "Possibly"),
                self._references.build_concept("vasari-computed-influence", _COMPUTED_LINK_LABEL),
            ],
            identified_by=[build_display_name(_COMPUTED_LINK_LABEL)],
            referred_to_by=statements,
            assigned=[influencer],
        )

    @cached_property
    def _confirmed_links(self) -> defaultdict[str, list[Decision]]:
        """The links that the user has confirmed, by the id of their target."""
        links = defaultdict(list)
        for decision in list_confirmed_links(self._source):
            links[decision.subjects[1].id].append(decision)
        return links

    def _build_confirmed_link(self, decision: Decision, influencer: JsonObject) -> JsonObject:
        references, time = self._references, decision.time
        author = decision.author and references.build_reference(
            "Person", "researcher", decision.author
        )
        return build_node(
            "AttributeAssignment",
            classified_as=[
                references.build_concept("vasari-decided-influence", _CONFIRMED_LINK_LABEL)
            ],
            identified_by=[build_display_name(_CONFIRMED_LINK_LABEL)],
            carried_out_by=[references.register_record(author)] if author else None,
            timespan=time and build_node("TimeSpan", begin_of_the_begin=time, end_of_the_end=time),
            referred_to_by=[
                build_statement(text) for text in (decision.reason, decision.source) if text
            ],
            assigned=[influencer],
        )

    def _build_documented_link(self, link: Row, influencer: JsonObject) -> JsonObject:
        label = _DOCUMENTED_LINK_LABELS[link["type"]]
        citation = ": ".join(str(link[key]) for key in ("source", "citation") if link[key])
        return build_node(
            "AttributeAssignment",
            classified_as=[self._references.build_concept(label.replace(" ", "-"), label)],
            identified_by=[build_display_name(label)],
            referred_to_by=[build_statement(f"Documented by {citation}")] if citation else None,
            assigned=[influencer],
        )


def _build_equivalents(
    node_type: str, record_uris: list[str], properties: Row, authority_keys: Iterable[str]
) -> list[JsonObject]:
    """Build references to the HTTP `record_uris` and to the authority ids in `properties`."""
    iris = {
        quote(uri, safe=_URI_DELIMITERS)
        for uri in record_uris
        if uri.startswith(("http://", "https://"))
    }
    for key in authority_keys:
        pattern, prefix = _AUTHORITIES[key]
        if match := re.search(rf"\b{pattern}$", str(properties.get(key, ""))):
            iris.add(prefix + match[0])
    return [build_node(node_type, id=iri) for iri in sorted(iris)]


def write_json_ld(records: Iterable[JsonObject], path: Path) -> None:
    """Write `records` to `path` as one JSON-LD document, with one record per line.

    Each record repeats the context, which its schema requires, so that it is valid by itself.
    """
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"@context": "{CONTEXT_URL}", "@graph": [')
        for index, record in enumerate(records):
            line = json.dumps({"@context": CONTEXT_URL} | record, ensure_ascii=False)
            file.write(f"{',' if index else ''}\n{line}")
        file.write("\n]}\n")
