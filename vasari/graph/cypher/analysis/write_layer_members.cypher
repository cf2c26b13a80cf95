// In: $layer_ids; $works [[id, {layer id: properties}]], with distinct ids. The properties are
// vectors and scores, and a null removes one. One pass over a work's layers replaces a MERGE for each.
UNWIND $layer_ids AS layer_id
MATCH (layer:Vasari {id: layer_id})
WITH collect([layer_id, layer]) AS layers
UNWIND $works AS row
MATCH (work:Vasari {id: row[0]})
CALL (work, row) {
  MATCH (work)-[member:IN_LAYER]->(layer:Vasari)
  WITH member, layer.id AS layer_id
  WHERE row[1][layer_id] IS NOT NULL
  SET member += row[1][layer_id]
  RETURN collect(layer_id) AS updated_ids
}
UNWIND [pair IN layers WHERE row[1][pair[0]] IS NOT NULL AND NOT pair[0] IN updated_ids] AS pair
WITH work, pair[1] AS layer, row[1][pair[0]] AS properties
CREATE (work)-[member:IN_LAYER]->(layer)
SET member = properties
