// Out: each layer whose vectors are being replaced, and whether the replacement is committed.
MATCH (layer:Vasari:Layer)
WHERE layer.replacement_phase IS NOT NULL
RETURN layer.name AS name, layer.replacement_phase = 'committed' AS is_committed
