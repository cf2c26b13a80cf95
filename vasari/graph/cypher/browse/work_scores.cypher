// In: $score, $layer, $computed_scores and $work_ids, as in rank_works.cypher. Out: one row of
// parallel lists with an element for each work, which the driver reads faster than many rows.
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
WITH work, score, raw, COLLECT {
  MATCH (artist:Vasari)-[:CREATED]->(work) RETURN DISTINCT artist.id
} AS artist_ids
RETURN collect(work.id) AS id, collect(work.year) AS year, collect(score) AS score,
       collect(raw) AS raw, collect(work.flags IS NOT NULL) AS is_flagged,
       collect(artist_ids) AS artists
