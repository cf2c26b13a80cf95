// In: $digest. Out: the works that have no vision vector from the model with that digest.
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
WHERE image.model_digest IS NULL OR image.model_digest <> $digest
RETURN work.id AS id, work.file AS file
ORDER BY file, id
