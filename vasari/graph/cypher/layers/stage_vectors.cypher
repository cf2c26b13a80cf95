// In: $layer; $works [[id, vector, estimated]]. Stores each vector beside the work's current one.
// A work that is not in the layer is skipped.
MATCH (layer:Vasari {id: 'layer:' + $layer})
UNWIND $works AS row
MATCH (work:Vasari {id: row[0]})
MATCH (work)-[member:IN_LAYER]->(layer)
SET member.staged_vector = row[1], member.staged_estimated = row[2]
