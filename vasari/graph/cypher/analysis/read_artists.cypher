// Out: one row per artist who created a work or is associated with one.
MATCH (artist:Vasari:Artist)
WHERE EXISTS { (artist)-[:CREATED|ASSOCIATED_WITH]->() }
RETURN artist.id AS id, artist.name AS name, artist.birth AS birth, artist.death AS death,
       COUNT { (artist)-[:CREATED]->() } AS works
ORDER BY id
