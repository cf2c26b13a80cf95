// Which subjects do museums record for several artists on the strongest path of up to five steps?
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
UNWIND artists AS artist
MATCH (record:Vasari:Record)-[:CREDITED_TO {autograph: true}]->(artist)
UNWIND record.subjects AS term
WITH toLower(term) AS subject, artists AS people, collect(DISTINCT artist) AS makers,
     count(DISTINCT record) AS works
WHERE size(makers) > 1
RETURN subject, [person IN people WHERE person IN makers | person.name] AS artists, works
ORDER BY size(artists) DESC, works DESC, subject
LIMIT $top
