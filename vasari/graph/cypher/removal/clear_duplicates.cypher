// In: $ids of removed works. Clears each `duplicate_of` that names one of them, and makes the next
// analysis treat that work as new.
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
WHERE work.duplicate_of IS NOT NULL AND work.duplicate_of IN $ids
SET work.duplicate_of = null, image.analysed_as = null
