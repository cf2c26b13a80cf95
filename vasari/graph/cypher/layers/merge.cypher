// In: $name, $properties. Creates the layer if needed and sets the properties; null removes one.
MERGE (layer:Vasari {id: 'layer:' + $name})
SET layer:Layer, layer.name = $name, layer += $properties
REMOVE layer:FormerLayer
