// In: $layer, a layer name; $null_properties, which maps each property that Vasari writes to null.
// Deletes its node, or relabels it FormerLayer if a user gave it a property, label or relationship.
MATCH (layer:Vasari {id: 'layer:' + $layer})
CALL (layer) {
  MATCH (layer)<-[member:VASARI_REMOVED {vasari_type: 'IN_LAYER'}]-()
  DELETE member
}
SET layer += $null_properties, layer:FormerLayer
REMOVE layer:Layer
WITH layer
WHERE size(labels(layer)) = 2 AND all(key IN keys(layer) WHERE key IN ['id', 'name'])
  AND NOT EXISTS { (layer)--() }
DELETE layer
