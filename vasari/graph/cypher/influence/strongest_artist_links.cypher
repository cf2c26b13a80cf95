// In: $max_rows. Out: the highest-scoring rows of artist_links.cypher, best first.
MATCH (source:Vasari:Artist)-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]->(target:Vasari)
WITH source, link, target
ORDER BY link.score DESC, source.id, target.id
LIMIT $max_rows
RETURN source.id AS source, target.id AS target, link.score AS score,
       coalesce(link.lift, link.score / link.prior) AS lift, link.works AS works,
       link.direction AS direction, link.resemblance AS resemblance, link.prior AS prior,
       coalesce(link.shared_nationalities, []) AS shared_nationalities,
       coalesce(link.shared_places, []) AS shared_places, link.year_from AS year_from,
       link.year_to AS year_to, link.layers AS layers
