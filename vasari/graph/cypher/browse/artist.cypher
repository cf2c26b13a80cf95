// In: $id. Out: the row of analysis/read_artists.cypher for that artist, if credited with a work.
MATCH (artist:Vasari:Artist {id: $id})
WHERE EXISTS { (artist)-[:CREATED|ASSOCIATED_WITH]->() }
RETURN artist.id AS id, artist.name AS name, artist.birth AS birth, artist.death AS death,
       COUNT { (artist)-[:CREATED]->() } AS works
