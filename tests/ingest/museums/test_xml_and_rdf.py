import socket

import pytest

from tests.museums import (
    get_maker_credits,
    get_year_range,
    read_directory_records,
    write_and_read_records,
    write_file,
)
from vasari.errors import CatalogueError

PREFIXES = """
@prefix : <http://www.cidoc-crm.org/cidoc-crm/> .
@prefix m: <https://museum.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
OBJECT = """m:o a :E22_Man-Made_Object ; :P102_has_title [ rdfs:label "Ferry" ] ;
    :P48_has_preferred_identifier [ rdfs:label "N 7" ] ."""
PRODUCTION = """m:p :P108_has_produced m:o ; :P14_carried_out_by m:veen ; :P4_has_time_span
    [ :P82a_begin_of_the_begin "1665-01-01"^^xsd:dateTime ; :P82b_end "1666-31-12"^^xsd:date ] .
m:veen rdfs:label "Joris Veen" ; :P98i_was_born [ :P4_has_time-span [ rdfs:label "1630" ] ] ."""
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:edm="http://www.europeana.eu/schemas/edm/"
 xmlns:ore="http://www.openarchives.org/ore/terms/" xmlns:gvp="http://vocab.getty.edu/ontology#"
 xmlns:skos="http://www.w3.org/2004/02/skos/core#">{}</rdf:RDF>"""
EDM_WITH_ENTITY_TITLE = RDF_XML.format(
    '<edm:ProvidedCHO rdf:about="a"><dc:title>&t;</dc:title></edm:ProvidedCHO>'
)


@pytest.fixture(autouse=True)
def block_network(monkeypatch):
    def fail_on_connection(*_, **__):
        pytest.fail("reading a file tried to use the network")

    monkeypatch.setattr(socket, "getaddrinfo", fail_on_connection)
    monkeypatch.setattr(socket.socket, "connect", fail_on_connection)


def test_crm_follows_inverse_properties_and_tolerates_invalid_dates(tmp_path, caplog):
    [work] = write_and_read_records(tmp_path, PREFIXES + OBJECT + PRODUCTION)
    assert (work.name, work.ids, get_year_range(work)) == (
        "Ferry",
        ("accession:N 7",),
        (1665, 1666),
    )
    assert (work.makers[0].person.name, work.makers[0].person.birth) == ("Joris Veen", 1630)
    assert not caplog.records


def test_read_source_merges_turtle_files_into_one_graph(tmp_path):
    write_file(tmp_path / "graph/objects.ttl", PREFIXES + OBJECT)
    write_file(tmp_path / "graph/events.ttl.gz", PREFIXES + PRODUCTION)
    assert read_directory_records(tmp_path / "graph") == write_and_read_records(
        tmp_path, PREFIXES + OBJECT + PRODUCTION
    )


def test_edm_reads_proxy_with_life_dates_as_creator(tmp_path):
    body = """<edm:ProvidedCHO rdf:about="/1/a"/>
    <ore:Proxy rdf:about="p"><ore:proxyFor rdf:resource="/1/a"/><dc:title>Ferry</dc:title>
      <dc:creator>Joris Veen</dc:creator><dc:creator>Dutch, 1630-1690</dc:creator>
      <dc:date><edm:TimeSpan><edm:begin>1665-01-01</edm:begin><edm:end>1666</edm:end></edm:TimeSpan>
      </dc:date></ore:Proxy>
    <ore:Aggregation rdf:about="g"><edm:aggregatedCHO rdf:resource="/1/a"/>
      <edm:isShownBy rdf:resource="https://i.example/a b.jpg"/></ore:Aggregation>"""
    [work] = write_and_read_records(tmp_path, RDF_XML.format(body))
    assert (work.name, get_year_range(work), work.images) == (
        "Ferry",
        (1665, 1666),
        ("https://i.example/a b.jpg",),
    )
    assert [(maker.person.name, maker.person.death) for maker in work.makers] == [
        ("Joris Veen", 1690)
    ]


def test_ulan_ignores_estimated_death_of_living_artist(tmp_path):
    body = """<gvp:PersonConcept rdf:about="http://vocab.getty.edu/ulan/500900002">
      <skos:prefLabel>Roux, Émile</skos:prefLabel>
      <gvp:ulan1102_student_of rdf:resource="http://vocab.getty.edu/ulan/500900001"/>
      <dc:focus><rdf:Description><gvp:biographyPreferred><rdf:Description>
        <gvp:estStart>1960</gvp:estStart><gvp:estEnd>2090</gvp:estEnd>
      </rdf:Description></gvp:biographyPreferred></rdf:Description></dc:focus></gvp:PersonConcept>"""
    [person] = write_and_read_records(tmp_path, RDF_XML.format(body))
    assert (person.ids, person.birth, person.death) == (("ulan:500900002",), 1960, None)
    assert [
        (relation.type, relation.inverse, relation.other.ids) for relation in person.relations
    ] == [("TAUGHT", True, ("ulan:500900001",))]


def test_lido_reads_makers_and_dates_only_from_production_events(tmp_path):
    def format_event(event_type, name, year, qualifier=""):
        return f"""<eventSet><event><eventType><term>{event_type}</term></eventType>
        <eventActor><actorInRole><actor><nameActorSet><appellationValue>{name}</appellationValue>
        </nameActorSet></actor><attributionQualifierActor>{qualifier}</attributionQualifierActor>
        </actorInRole></eventActor><eventActor/>
        <eventDate><date><earliestDate>{year}</earliestDate></date></eventDate></event></eventSet>"""

    record = f"""<lido xmlns="http://www.lido-schema.org"><titleWrap><titleSet>
    <appellationValue xml:lang="sv">Färjan</appellationValue>
    <appellationValue xml:lang="en">Ferry</appellationValue></titleSet></titleWrap>
    <repositorySet><workID>NM 7</workID></repositorySet>
    {format_event("Acquisition", "Ann Rich", 1900)}
    {format_event("Creation", "Joris Veen", 1665, "Hans skola")}
    </lido>"""
    first, second = write_and_read_records(
        tmp_path, f"<OAI-PMH><r>{record}</r><r>{record}</r></OAI-PMH>"
    )
    assert first == second
    assert (first.names, first.ids, get_year_range(first)) == (
        ("Ferry", "Färjan"),
        ("accession:NM 7",),
        (1665, 1665),
    )
    assert get_maker_credits(first) == [("Joris Veen", "hans skola", False)]


def test_xml_expands_internal_entities(tmp_path):
    assert (
        write_and_read_records(
            tmp_path, f'<!DOCTYPE r [<!ENTITY t "Ferry">]>{EDM_WITH_ENTITY_TITLE}'
        )[0].name
        == "Ferry"
    )


def test_xml_rejects_external_entity(tmp_path):
    secret = write_file(tmp_path / "secret.txt", "private")
    with pytest.raises(CatalogueError, match="external entity"):
        write_and_read_records(
            tmp_path,
            f'<!DOCTYPE r [<!ENTITY t SYSTEM "{secret.as_uri()}">]>{EDM_WITH_ENTITY_TITLE}',
        )


def test_xml_rejects_entity_amplification(tmp_path):
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 9))
    entities = f'<!ENTITY e0 "{"a" * 100}">{levels}<!ENTITY t "&e8;">'
    with pytest.raises(CatalogueError, match="amplification"):
        write_and_read_records(tmp_path, f"<!DOCTYPE r [{entities}]>{EDM_WITH_ENTITY_TITLE}")


def test_json_ld_accepts_embedded_context_and_rejects_remote_context(tmp_path):
    context = {"@vocab": "http://www.cidoc-crm.org/cidoc-crm/"}
    work = {"@id": "https://museum.example/o", "@type": "E22_Object", "P102_has_title": "Ferry"}
    assert write_and_read_records(tmp_path, {"@context": context, **work})[0].name == "Ferry"
    context_uri = write_file(tmp_path / "context.json", {"@context": context}).as_uri()
    for remote_context in (
        context_uri,
        [context, context_uri],
        {"@import": context_uri},
        {"x": {"@context": context_uri}},
    ):
        with pytest.raises(CatalogueError, match="never uses the network"):
            write_and_read_records(tmp_path, {"@context": remote_context, **work})
