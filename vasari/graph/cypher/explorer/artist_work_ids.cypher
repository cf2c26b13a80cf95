// In: $artist_id. Out: the id of each work that the artist CREATED.
MATCH (:Vasari {id: $artist_id})-[:CREATED]->(work:Vasari)
RETURN DISTINCT work.id AS id
