// Which institutions hold works by the artists on the strongest path of up to five steps?
MATCH (first:Vasari {id: $from}), (last:Vasari {id: $to})
CALL (last) {
  MATCH p = (origin:Vasari)-[links:MAY_HAVE_INFLUENCED WHERE links.layers IS NOT NULL]->{1,5}(last)
  RETURN origin, p, links
}
WITH p, links
WHERE origin = first
  AND all(node IN nodes(p) WHERE single(same IN nodes(p) WHERE same = node))
  AND all(i IN range(1, size(links) - 1)
          WHERE all(before IN links[..i] WHERE before.year_from <= links[i].year_to))
WITH nodes(p) AS artists, reduce(product = 1.0, link IN links | product * link.score) AS strength
ORDER BY strength DESC
LIMIT 1
UNWIND range(0, size(artists) - 1) AS step
WITH step, artists[step] AS artist
MATCH (institution:Vasari:Institution)-[:HOLDS]->(record)-[:CREDITED_TO {autograph: true}]->(artist)
RETURN institution.name AS institution, step, artist.name AS artist, count(record) AS works
ORDER BY institution, step
LIMIT $top
