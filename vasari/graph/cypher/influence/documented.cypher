// In: $artist_ids, or null for all. Out: a row for each pair of them with a documented link, with
// the relationship types, sources and citations.
MATCH (source:Vasari:Artist)-[link:INFLUENCED|TAUGHT]->(target:Vasari:Artist)
WHERE $artist_ids IS NULL OR (source.id IN $artist_ids AND target.id IN $artist_ids)
WITH source, target, link
ORDER BY type(link), link.source
RETURN source.id AS source, target.id AS target, collect(DISTINCT toLower(type(link))) AS documented,
       collect(DISTINCT link.source) AS sources, collect(DISTINCT link.citation) AS citations
ORDER BY source, target
