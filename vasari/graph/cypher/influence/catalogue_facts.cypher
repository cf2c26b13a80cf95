// In: $keys of work properties. Out: their distinct values on each artist's works. A work with
// several credits is skipped, because its value may describe any of them.
MATCH (artist:Vasari:Artist)-[:CREATED]->(work:Vasari)
WHERE COUNT { (work)<-[:CREATED|ASSOCIATED_WITH]-() } = 1
UNWIND $keys AS key
WITH DISTINCT artist.id AS id, key, work[key] AS value
WHERE value IS NOT NULL
RETURN id, key, value
