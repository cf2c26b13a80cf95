// Out: the facts about each credited artist that computed links depend on.
MATCH (artist:Vasari:Artist)
WHERE EXISTS { (artist)-[:CREATED|ASSOCIATED_WITH]->() }
RETURN artist.id AS id, artist.name AS name, artist.birth AS birth, artist.death AS death,
       artist.nationality AS nationality, artist.places AS places
ORDER BY id
