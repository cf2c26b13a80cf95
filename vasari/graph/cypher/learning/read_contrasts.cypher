// In: $ids, work ids; $relations, property keys of CONTRASTS_WITH.
// Out: id, and contrasts [[rank of the larger region, rank of the smaller, values of $relations...]].
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
RETURN id, COLLECT {
  MATCH (work)-[:HAS_REGION]->(larger:Vasari)-[contrast:CONTRASTS_WITH]->(smaller:Vasari)
  RETURN [larger.rank, smaller.rank] + [name IN $relations | contrast[name]]
  ORDER BY larger.rank, smaller.rank
} AS contrasts
