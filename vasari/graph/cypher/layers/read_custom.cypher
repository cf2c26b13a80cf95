// In: $custom_kinds, the kinds of custom layer.
// Out: for each custom layer, its properties and the count of works with no vector.
MATCH (layer:Vasari:Layer)
WHERE layer.kind IN $custom_kinds
RETURN properties(layer) AS properties,
       COUNT { (:Vasari:Artwork) } - COUNT { (layer)<-[:IN_LAYER]-() } AS missing_count
ORDER BY properties.name
