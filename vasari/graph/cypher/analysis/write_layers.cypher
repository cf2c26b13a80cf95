// In: $layers, each a map of properties with a name.
UNWIND $layers AS row
MERGE (layer:Vasari {id: 'layer:' + row.name})
SET layer:Layer, layer += row
REMOVE layer:FormerLayer
