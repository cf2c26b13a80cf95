// After works are measured again, puts each former region in the place of the new region that has
// its position and size. In: $ids of works; $max_distance between centres; $max_area_ratio.
UNWIND $ids AS id
MATCH (former:Vasari)<-[had:HAD_REGION]-(work:Vasari {id: id})-[:HAS_REGION]->(region:Vasari)
WITH work, had, former, region,
     sqrt((former.centre_x - region.centre_x) ^ 2 + (former.centre_y - region.centre_y) ^ 2) AS distance,
     abs(log(former.area / region.area)) AS log_ratio
WHERE distance <= $max_distance AND log_ratio <= log($max_area_ratio)
WITH work, had, former, region, distance / $max_distance + log_ratio / log($max_area_ratio) AS cost
ORDER BY cost
WITH work, had, former, collect(region)[0] AS region, min(cost) AS cost
ORDER BY cost
WITH work, region, collect(had)[0] AS had
CALL (work, region, had) {
  WITH endNode(had) AS former
  CREATE (work)-[ownership:HAS_REGION]->(former)
  SET ownership = properties(had), former += properties(region), former:Region
  REMOVE former:FormerRegion, former.shape_class, former.fitted_swatch
  DELETE had
  WITH former
  CALL (region, former) {
    MATCH (region)-[contrast:CONTRASTS_WITH]-()
    WITH contrast, [node IN [startNode(contrast), endNode(contrast)] |
                    CASE WHEN node = region THEN former ELSE node END] AS ends
    WITH contrast, ends[0] AS larger, ends[1] AS smaller
    MERGE (larger)-[copy:CONTRASTS_WITH]->(smaller)
    SET copy += properties(contrast)
  }
  DETACH DELETE region
}
