"""A fixture graph of five artists with computed and documented links."""

from vasari.graph.user_queries import run_user_query

_CREATE_ARTISTS = """
UNWIND [['Ada', 1800, 1870], ['Bea', 1840, 1925], ['Cy', 1850, 1960], ['Di', 1790, 1830],
        ['Ed', null, null]] AS row
CREATE (:Vasari:Artist {id: row[0], name: row[0], birth: row[1], death: row[2]})
       -[:CREATED]->(:Vasari:Artwork {id: 'w' + row[0]})
"""
_CREATE_COMPUTED_LINKS = """
UNWIND [['Ada', 'Bea', 0.5, 1900, 1910, ['colour']], ['Bea', 'Cy', 0.4, 1880, 1950, ['colour']],
        ['Ada', 'Cy', 0.1, 1890, 1895, ['shape']], ['Cy', 'Bea', 0.3, 1900, 1920, ['area']],
        ['Cy', 'Ed', 0.8, 1890, 1899, ['colour']]] AS row
MATCH (a {id: row[0]}), (b {id: row[1]})
CREATE (a)-[:MAY_HAVE_INFLUENCED {
  score: row[2], year_from: row[3], year_to: row[4], layers: row[5]
}]->(b)
"""
_CREATE_WORK_LINKS = """
MATCH (ada {id: 'wAda'}), (bea {id: 'wBea'}), (cy {id: 'wCy'}), (ed {id: 'wEd'})
SET ada.style = 'Old', cy.style = 'New', ed.style = 'Old'
CREATE (:Vasari:Style {name: 'Old'})<-[:IN_STYLE]-(ada),
       (ada)-[:MAY_HAVE_INFLUENCED {score: 0.5, layers: ['area']}]->(bea),
       (bea)-[:MAY_HAVE_INFLUENCED {score: 0.5, layers: ['area']}]->(ed),
       (bea)-[:MAY_HAVE_INFLUENCED {score: 0.5, layers: ['area']}]->(cy)
"""
_CREATE_DOCUMENTED_LINKS = """
MATCH (ada {id: 'Ada'}), (bea {id: 'Bea'}), (cy {id: 'Cy'}), (di {id: 'Di'}), (ed {id: 'Ed'})
CREATE (ada)-[:TAUGHT {source: 'letters'}]->(bea), (bea)-[:INFLUENCED {source: 'diary'}]->(ed),
       (ed)-[:INFLUENCED {source: 'diary'}]->(di), (ed)-[:INFLUENCED {source: 'diary'}]->(cy),
       (foreign:Artist {name: 'Foreign'}), (ada)-[:INFLUENCED]->(foreign)-[:INFLUENCED]->(cy),
       (foreign)-[:MAY_HAVE_INFLUENCED {score: 1.0, year_from: 0, year_to: 3000}]->(ed)
"""


def create_artist_graph(graph):
    """Create the fixture in `graph`, with one foreign artist node that Vasari must ignore.

    The computed path Ada, Bea, Cy, Ed goes back in time, as does the documented Bea, Ed, Di.
    """
    for cypher in (
        _CREATE_ARTISTS,
        _CREATE_COMPUTED_LINKS,
        _CREATE_WORK_LINKS,
        _CREATE_DOCUMENTED_LINKS,
    ):
        run_user_query(graph, cypher, {}, write=True)
