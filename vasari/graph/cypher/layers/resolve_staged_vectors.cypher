// In: $layer; $ids of works; $is_committed. Makes their staged vectors current if $is_committed,
// and otherwise discards them.
MATCH (layer:Vasari {id: 'layer:' + $layer})
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
MATCH (work)-[member:IN_LAYER]->(layer)
WHERE member.staged_vector IS NOT NULL
FOREACH (_ IN CASE WHEN $is_committed THEN [1] ELSE [] END |
  SET member.vector = member.staged_vector, member.estimated = member.staged_estimated
)
REMOVE member.staged_vector, member.staged_estimated
