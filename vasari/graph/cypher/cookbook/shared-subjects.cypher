// Which subjects do museums record both for an artist and for that artist's likely sources?
MATCH (artist:Vasari {id: $artist})<-[:CREDITED_TO {autograph: true}]-(record:Vasari:Record)
UNWIND record.subjects AS term
WITH artist, collect(DISTINCT toLower(term)) AS subjects
MATCH (artist)<-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]-(source:Vasari),
      (source)<-[:CREDITED_TO {autograph: true}]-(record)
UNWIND [term IN record.subjects WHERE toLower(term) IN subjects | toLower(term)] AS subject
OPTIONAL MATCH (institution:Vasari:Institution)-[:HOLDS]->(record)
RETURN source.name AS source, link.score AS score, subject, count(DISTINCT record) AS source_works,
       collect(DISTINCT institution.name) AS institutions
ORDER BY score DESC, source_works DESC, subject
LIMIT $top
