// In: $artist_id, or null for all. Out: the computed links between artists that involve that artist.
// A link that version 0.1.0 stored has no lift, works, direction or shared facts.
MATCH (source:Vasari:Artist)-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]->(target:Vasari)
WHERE $artist_id IS NULL OR $artist_id IN [source.id, target.id]
RETURN source.id AS source, target.id AS target, link.score AS score,
       coalesce(link.lift, link.score / link.prior) AS lift, link.works AS works,
       link.direction AS direction, link.resemblance AS resemblance, link.prior AS prior,
       coalesce(link.shared_nationalities, []) AS shared_nationalities,
       coalesce(link.shared_places, []) AS shared_places, link.year_from AS year_from,
       link.year_to AS year_to, link.layers AS layers
ORDER BY source, target
