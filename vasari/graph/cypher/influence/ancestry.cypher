// In: $ids of works, and $year. Out: every computed link on a path to one of those works, as far
// back as that year.
UNWIND $ids AS id
MATCH (:Vasari {id: id}) (()<-[:MAY_HAVE_INFLUENCED]-(earlier WHERE earlier.year >= $year))* (target)
WITH DISTINCT target
MATCH (source:Vasari)-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]->(target:Vasari)
RETURN source.id AS source, target.id AS target, link.score AS score, link.lift AS lift,
       link.layers AS layers
ORDER BY source, target
