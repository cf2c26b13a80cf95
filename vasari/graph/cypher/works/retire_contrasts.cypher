// After works are measured again, deletes the contrasts that no longer hold. One with a user's
// property is kept as CONTRASTED_WITH. In: $ids of works; $contrast_keys, which Vasari writes.
UNWIND $ids AS id
MATCH (:Vasari {id: id})-[:HAS_REGION|HAD_REGION]->(larger:Vasari)-[contrast:CONTRASTS_WITH]->(smaller:Vasari)
WHERE larger:FormerRegion OR smaller:FormerRegion OR larger.rank > smaller.rank
FOREACH (_ IN [key IN keys(contrast) WHERE NOT key IN $contrast_keys][..1] |
  CREATE (larger)-[former:CONTRASTED_WITH]->(smaller)
  SET former = properties(contrast)
)
DELETE contrast
