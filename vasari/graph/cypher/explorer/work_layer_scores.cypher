// In: $work_id; $score_names. Out: a row for each layer in which the work has scores, with the
// aggregates first. `scores` is a list in the order of $score_names.
MATCH (:Vasari {id: $work_id})-[membership:IN_LAYER]->(layer:Vasari)
WHERE membership.creativity IS NOT NULL
RETURN layer.name AS layer, layer.kind AS kind, [name IN $score_names | membership[name]] AS scores
ORDER BY kind, layer
