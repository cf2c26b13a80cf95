// In: LABEL, Artwork or Artist; TYPE, a relationship type.
// Out: the source id, target id and score of each such relationship between nodes with that label.
MATCH (source:Vasari:__LABEL__)-[link:__TYPE__]->(target:Vasari:__LABEL__)
WHERE type(link) <> 'MAY_HAVE_INFLUENCED' OR link.layers IS NOT NULL
RETURN DISTINCT source.id AS source, target.id AS target, link.score AS score
ORDER BY source, target
