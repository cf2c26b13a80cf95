// In: $work_ids, or null for all works; $score_names. Out: one row, with a list of works. Each is a
// list of the values of _WORK_COLUMNS in graph/explorer.py and then its scores.
CALL () {
  MATCH (work:Vasari:Artwork) WHERE $work_ids IS NULL RETURN work
  UNION ALL
  UNWIND $work_ids AS id MATCH (work:Vasari:Artwork {id: id}) RETURN work
}
MATCH (work)-[:HAS_IMAGE]->(image:Vasari)
RETURN collect([
  work.id, work.file, work.artist, work.title, work.year, work.style, work.collection,
  [(artist:Vasari)-[:CREATED]->(work) | artist.id], coalesce(work.flags, []), work.duplicate_of,
  image.width, image.height, image.digest
] + [name IN $score_names | work[name]]) AS works
