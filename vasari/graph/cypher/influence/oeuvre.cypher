// In: $id of an artist or a work. Out: the works that the artist created, or that work, each as the
// reproduction that is scored.
MATCH (:Vasari {id: $id})-[:CREATED]->{0,1}(reproduction:Vasari:Artwork)
MATCH (work:Vasari {id: coalesce(reproduction.duplicate_of, reproduction.id)})
RETURN DISTINCT work.id AS id, work.year AS year, work.creativity IS NOT NULL AS scored
ORDER BY id
