// Out: the properties of each layer, sorted by name.
MATCH (layer:Vasari:Layer)
WITH layer ORDER BY layer.name
RETURN properties(layer) AS layer
