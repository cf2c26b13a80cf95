// In: $layer; $score_names. Out: one row, with a list of the works that have scores in that layer.
// Each is a list of its id and then its scores.
MATCH (work:Vasari)-[membership:IN_LAYER]->(:Vasari {id: 'layer:' + $layer})
WHERE membership.creativity IS NOT NULL
RETURN collect([work.id] + [name IN $score_names | membership[name]]) AS works
