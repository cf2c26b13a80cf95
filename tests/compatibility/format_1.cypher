// A workspace of 24 works as format 1 stores them. Never edit this: users' workspaces look like it.
CREATE (:Vasari:Workspace {id: 'vasari:workspace', format: 1,
          choices: '{"ensemble": "full", "catalogues": {}, "columns": {}, "artists": {}}'}),
       (:Vasari:Analysis {id: 'vasari:analysis', complete: false, current: false}),
       (:Vasari:Skipped {id: 'skipped:/old/empty.jpg', path: '/old/empty.jpg', file: 'empty.jpg', reason: 'empty'}),
       (layer:Vasari:Layer {id: 'layer:compression', name: 'compression', kind: 'compression'}),
       (style:Vasari:Style {id: 'style:Old', name: 'Old'}),
       (collection:Vasari:Collection {id: 'collection:old', name: 'old'})
WITH layer, style, collection
UNWIND range(0, 3) AS a
CREATE (artist:Vasari:Artist {id: 'painter-' + a, name: 'Painter ' + a, birth: 1870 + a, given: ['birth']})
WITH layer, style, collection, a, artist
UNWIND range(6 * a, 6 * a + 5) AS n
CREATE (artist)-[:CREATED]->(work:Vasari:Artwork {
          id: 'w' + (10000000000 + n), file: n + '.jpg', title: 'Study ' + n, artist: artist.name,
          date: toString(1900 + n), year: 1900 + n, year_from: 1900 + n, year_to: 1900 + n,
          style: 'Old', collection: 'old', extractor: 'full-2.1', room: 'Attic', remark: 'mine',
          given: ['collection', 'date', 'room', 'style', 'title', 'year', 'year_from', 'year_to']}),
       (style)<-[:IN_STYLE]-(work)-[:IN_COLLECTION]->(collection),
       (work)-[:IN_LAYER {vector: [i IN range(1, 112) | 0.5 + sin(i * (n + 1)) / 3]}]->(layer),
       (work)-[:HAS_IMAGE]->(:Vasari:Image {
          path: '/old/' + n + '.jpg', size: 1, modified: 1, digest: toString(n), width: 500, height: 400,
          box: [0.0, 0.0, 1.0, 1.0], fingerprint: $fingerprints[n], entry: '0', catalogued: true,
          words: 'painter ' + a + ' study ' + n + ' ' + (1900 + n), file_words: n + ' jpg',
          credits: '[[["' + artist.name + '", null, null, null, true], ["' + artist.id + '", "'
                   + artist.name + '", ' + artist.birth + ', null]]]'})
WITH work, n
UNWIND [1, 2] AS rank
WITH work, rank, abs(sin(7 * n + rank)) AS x
CREATE (work)-[:HAS_REGION]->(region:Vasari:Region {
          rank: rank, area: 1 - rank / 3.0, centre_x: x, centre_y: 0.5, aspect_ratio: x,
          major_axis: 1.0, minor_axis: x, perimeter: 2 + x, eccentricity: 1 - x, solidity: 0.9,
          orientation: [i IN range(1, 13) | 1 / 13.0], lab: [100 * x, 10.0, -10.0], swatch: toInteger(179 * x),
          colour: '#777788', colour_group: 'grey', shape: [i IN range(1, 26) | sin(i * (1 + x))],
          outline: [0.0, 0.0, 1.0, 0.0, 1.0, 1.0], spine: [0.0, 0.0, 1.0, 1.0]})
WITH work, collect(region) AS regions
WITH regions[0] AS larger, regions[1] AS smaller
CREATE (larger)-[:CONTRASTS_WITH {area_contrast: 1 / 3.0}]->(smaller)
