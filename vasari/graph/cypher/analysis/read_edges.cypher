// In: TYPE; $ids of later works. Out: for each, parallel lists of the ids of its earlier works and
// the similarity and implication of those edges.
// An edge without `implication` is a user's own, and is left out.
UNWIND $ids AS id
MATCH (later:Vasari {id: id})
CALL (later) {
  MATCH (earlier:Vasari)-[edge:__TYPE__ WHERE edge.implication IS NOT NULL]->(later)
  RETURN collect(earlier.id) AS earlier, collect(coalesce(edge.similarity, 0.0)) AS similarity,
         collect(edge.implication) AS implication
}
RETURN id, earlier, similarity, implication
