// In: $score, a score's name; $layer, or null for the works' own scores; $computed_scores, as
// [[id, score, raw]], or null for stored scores; $work_ids, or null for all works; $sort_by_raw;
// $max_rows. Out: the highest-scoring works, each with its rank interval if one is stored.
CALL () {
  MATCH (work:Vasari:Artwork)
  WHERE $computed_scores IS NULL AND $layer IS NULL
  RETURN work, work[$score] AS score, work[$score + '_raw'] AS raw
  UNION ALL
  MATCH (work:Vasari)-[member:IN_LAYER]->(:Vasari {id: 'layer:' + $layer})
  WHERE $computed_scores IS NULL
  RETURN work, member[$score] AS score, member[$score + '_raw'] AS raw
  UNION ALL
  UNWIND $computed_scores AS row
  MATCH (work:Vasari {id: row[0]})
  RETURN work, row[1] AS score, row[2] AS raw
}
WITH work, score, raw
WHERE score IS NOT NULL AND work.duplicate_of IS NULL
  AND ($work_ids IS NULL OR work.id IN $work_ids)
WITH work, score, raw
ORDER BY CASE WHEN $sort_by_raw THEN raw ELSE score END DESC, work.id
LIMIT $max_rows
RETURN work.id AS id, work.file AS file, work.artist AS artist, work.title AS title,
       work.year AS year, work.style AS style, score, raw, coalesce(work.flags, []) AS flags,
       work['stability_' + $score][0] AS rank_low, work['stability_' + $score][1] AS rank_high
