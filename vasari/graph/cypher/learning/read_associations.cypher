// Out: source, an artist id, and target, the id of a work with a qualified attribution to that
// artist, such as "workshop of" or "after".
MATCH (artist:Vasari:Artist)-[:ASSOCIATED_WITH]->(work:Vasari:Artwork)
RETURN DISTINCT artist.id AS source, work.id AS target
ORDER BY source, target
