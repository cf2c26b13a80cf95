// Deletes what an analysis computed for works. In: $ids; $computed_keys, which maps each type of
// computed relationship to a property that a user's own relationship of that type lacks;
// $input_kinds, the kinds of layer whose vectors an analysis cannot recompute; $null_scores.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})-[:HAS_IMAGE]->(image:Vasari)
SET work += $null_scores, work.duplicate_of = null, image.analysed_as = null
WITH work
CALL (work) {
  MATCH (work)-[member:IN_LAYER]->(layer:Vasari:Layer)
  WHERE layer.kind IN $input_kinds
  SET member += $null_scores
}
MATCH (work)-[edge]-(other:Vasari)
WHERE type(edge) IN keys($computed_keys) AND $computed_keys[type(edge)] IN keys(edge)
   OR edge:IN_LAYER AND other:Layer AND NOT other.kind IN $input_kinds
WITH DISTINCT edge
DELETE edge
