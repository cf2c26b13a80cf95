// Out: for each work, ordered by id: its properties, its image path, and its makers as
// [artist id, is autograph].
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
RETURN properties(work) AS properties, image.path AS image_path,
       COLLECT {
         MATCH (artist:Vasari)-[credit:CREATED|ASSOCIATED_WITH]->(work)
         RETURN [artist.id, type(credit) = 'CREATED'] AS maker ORDER BY maker
       } AS makers
ORDER BY work.id
