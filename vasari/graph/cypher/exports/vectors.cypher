// In: $ids of works; $layers, by name. Out: for each work, a list with one map per layer in which
// it has a vector.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
RETURN COLLECT {
  MATCH (work)-[member:IN_LAYER]->(layer:Vasari)
  WHERE layer.name IN $layers AND member.vector IS NOT NULL
  RETURN member {work_id: id, layer: layer.name, .vector}
}
