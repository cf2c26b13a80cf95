"""One open page follows a workspace from empty to outdated. The catalogue has HTML in its text."""

import httpx
import pytest

from tests.assertions import edit_catalogue, get_ids_by_file
from tests.web.browser import measure_painted_fraction, wait_until_idle
from vasari.commands.explorer import Explorer
from vasari.errors import NotAnalysed
from vasari.web.server import ExplorerServer

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
ADD_LINKS_QUERY = """
MATCH (work:Artwork {id: $id})<-[:CREATED]-(artist), (pupil:Artist)
WHERE pupil.name ENDS WITH 'Veils'
SET work.flags = ['frame']
CREATE (artist)-[:TAUGHT {source: $markup, citation: $markup}]->(pupil)
CREATE (:Vasari:Artist {id: 'absent', name: 'A Teacher'})-[:INFLUENCED {source: 'a book'}]->(artist)
CREATE (work)-[:SAME_AS {method: 'id'}]->(:Vasari:Record {source: $markup, uri: 'javascript:1'})
CREATE (work)-[:SAME_AS {method: 'id'}]->(:Vasari:Record {source: 'A museum', uri: $uri})
"""


def add_markup_and_undated_work(rows):
    rows.loc[0, ["title", "style", "note"]] = MARKUP
    rows.loc[1, ["title", "date"]] = None


def test_page_follows_analysis_state_and_escapes_markup(
    open_page, empty_workspace, image_directory, tmp_path
):
    workspace = empty_workspace
    explorer = Explorer(workspace._session)
    with ExplorerServer(explorer, port=0) as server:
        page = open_page(server)

        def open_route(route):
            page.goto(f"{server.url}#/{route}")
            wait_until_idle(page)
            expect(page.locator("img[src=x]")).to_have_count(0)
            return page.locator("main")

        expect(page.locator("main")).to_contain_text("no works yet")

        # Ingested, but not analysed
        catalogue = edit_catalogue(image_directory, add_markup_and_undated_work)
        markup_file, undated_file = catalogue["file"][:2]
        workspace.ingest(image_directory)
        work_id = get_ids_by_file(workspace)[markup_file]
        parameters = {"id": work_id, "markup": MARKUP, "uri": "https://museum.example/1"}
        workspace.query(ADD_LINKS_QUERY, parameters, write=True)
        page.reload()
        assert measure_painted_fraction(page) > 0.03
        expect(page.locator(".notice")).to_contain_text("not been analysed")
        expect(open_route("layers")).to_contain_text("Not analysed yet")
        expect(open_route("lineage?from=hills&to=veils").locator(".link.documented")).to_have_count(
            1
        )
        expect(open_route("evidence?from=hills&to=veils")).to_contain_text(MARKUP)

        # Scored
        workspace.analyze()
        expect(open_route(f"work?id={work_id}").locator(".scores")).to_contain_text("Creativity")
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator(".work-details .flag")).to_contain_text("frame")
        hrefs = page.locator(".properties a").evaluate_all("links => links.map(link => link.href)")
        assert hrefs == ["https://museum.example/1"]
        for route in ("collection?as=list", "artist?id=hills", "cypher?run=1"):
            expect(open_route(route).locator(".flag").first).to_contain_text("frame")
            expect(page.locator("cite", has_text=MARKUP)).to_have_count(1)
        expect(open_route("artist?id=hills").locator(".link-kind.documented")).to_have_count(2)
        page.locator(".card", has_text="A Teacher").get_by_text("Documented").click()
        expect(page.locator(".prose")).to_contain_text("A Teacher influenced")
        expect(open_route(f"work?id={undated_file}")).to_contain_text("This work has no scores")
        report_html = workspace.report(tmp_path / "report.html", title=MARKUP).read_text("utf-8")
        assert "<img src=x" not in report_html
        assert report_html.count("&lt;img src=x") > 2

        # Outdated
        open_route(f"work?id={work_id}")
        workspace.query("MATCH (record:Record) DETACH DELETE record", write=True)
        workspace.remove(artist="Generated Master of Dunes")
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.locator(".notice")).to_contain_text("has changed")
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator(".scores")).to_have_count(0)
        for path in ("collection?", f"work?name={work_id}&", "artists?", "artist?name=hills&"):
            response = httpx.get(server.url.replace("/?", f"/api/{path}"), trust_env=False)
            assert response.status_code == 200
            assert "creativity" not in response.text
        run_query = explorer.console.run_query
        [node] = run_query("MATCH (w:Artwork) RETURN w LIMIT 1")["rows"]["w"]
        assert "title" in node
        assert "creativity" not in node
        assert len(run_query("MATCH ()-[l:INFLUENCED|TAUGHT]->() RETURN l")["rows"])
        with pytest.raises(NotAnalysed):
            run_query("MATCH (w:Artwork) RETURN w.creativity")

        # Analysed, with too few works for scores
        other_ids = [other for other in get_ids_by_file(workspace).values() if other != work_id]
        workspace.remove(other_ids[1:])
        workspace.analyze(layers_only=True)
        expect(open_route("lineage")).to_contain_text("built only the layers")
        open_route("collection?by=likeness")
        assert measure_painted_fraction(page) > 0.005
