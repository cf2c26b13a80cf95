// In: $work_id; TYPE, the relationship type of a layer; $limit, rows per side. Out: the earlier
// works that it echoes and then the later works that echo it, each by descending similarity.
MATCH (work:Vasari {id: $work_id})
UNWIND ['earlier', 'later'] AS side
CALL (work, side) {
  MATCH (work)-[edge:__TYPE__ WHERE edge.implication > 0]-(neighbour:Vasari)
  WHERE (startNode(edge) = neighbour) = (side = 'earlier')
  RETURN neighbour, edge.similarity AS similarity
  ORDER BY similarity DESC, neighbour.id
  LIMIT $limit
}
RETURN side, neighbour.id AS id, neighbour.file AS file, neighbour.artist AS artist,
       neighbour.title AS title, neighbour.year AS year, similarity
