// In: $ids of works. Out: for each, a list with one map per pair of regions: ranks and relations.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
RETURN COLLECT {
  MATCH (work)-[:HAS_REGION]->(larger:Vasari)-[contrast:CONTRASTS_WITH]->(smaller:Vasari)
  RETURN contrast {work_id: id, larger: larger.rank, smaller: smaller.rank, .*}
}
