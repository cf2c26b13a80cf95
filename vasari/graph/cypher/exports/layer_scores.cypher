// In: $ids of works; $layers, by name; $keys of the scores. Out: for each work, a list with one
// element [work id, layer, scores...] per layer in which it is scored.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
RETURN COLLECT {
  MATCH (work)-[member:IN_LAYER]->(layer:Vasari)
  WHERE layer.name IN $layers AND member[$keys[0]] IS NOT NULL
  RETURN [id, layer.name] + [key IN $keys | member[key]]
}
