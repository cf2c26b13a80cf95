// Before works are measured again, sets aside the regions that a user has added something to, and
// deletes the others. In: $ids of works; $region_keys and $contrast_keys, which Vasari writes.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})-[ownership:HAS_REGION]->(region:Vasari)
WITH work, ownership, region,
     size(labels(region)) > 2 OR size(keys(ownership)) > 0
     OR any(key IN keys(region) WHERE NOT key IN $region_keys)
     OR EXISTS {
       MATCH (region)-[edge]-()
       WHERE edge <> ownership
         AND (type(edge) <> 'CONTRASTS_WITH' OR any(key IN keys(edge) WHERE NOT key IN $contrast_keys))
     } AS is_annotated
WITH collect([work, ownership, region, is_annotated]) AS rows
UNWIND rows AS row
WITH row[0] AS work, row[1] AS ownership, row[2] AS region, row[3] AS is_annotated
FOREACH (_ IN CASE WHEN is_annotated THEN [1] ELSE [] END |
  CREATE (work)-[former:HAD_REGION]->(region)
  SET former = properties(ownership), region:FormerRegion
  REMOVE region:Region
  DELETE ownership
)
WITH region, is_annotated
WHERE NOT is_annotated
DETACH DELETE region
