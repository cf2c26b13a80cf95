// In: $id of a work; $scores, the names of the per-layer scores; $max_works. Out: for each layer
// that scores the work, those scores, its counts of departures and echoes, its most similar earlier
// work, and the ids of the $max_works most similar works behind each count.
MATCH (work:Vasari {id: $id})-[member:IN_LAYER]->(layer:Vasari)
WHERE any(name IN $scores WHERE member[name] IS NOT NULL)
WITH work, member, layer.name AS layer, 'SIMILAR_' + toUpper(layer.name) AS edge_type
WITH member, layer,
     COLLECT {
       MATCH (earlier:Vasari)-[edge]->(work)
       WHERE type(edge) = edge_type AND edge.implication IS NOT NULL
       RETURN edge ORDER BY edge.similarity DESC, earlier.id
     } AS incoming,
     COLLECT {
       MATCH (work)-[edge]->(later:Vasari) WHERE type(edge) = edge_type AND edge.implication > 0
       RETURN later.id ORDER BY edge.similarity DESC, later.id
     } AS echoed_by_ids
WITH *, startNode(incoming[0]) AS nearest,
     [edge IN incoming WHERE edge.implication < 0 | startNode(edge).id] AS departs_from_ids,
     [edge IN incoming WHERE edge.implication > 0 | startNode(edge).id] AS echoes_ids
RETURN layer, [name IN $scores | member[name]] AS scores, size(departs_from_ids) AS departs_from,
       size(echoes_ids) AS echoes, size(echoed_by_ids) AS echoed_by,
       nearest.id AS nearest_id, nearest {.file, .artist, .title, .year} AS nearest_earlier,
       departs_from_ids[..$max_works] AS departs_from_ids, echoes_ids[..$max_works] AS echoes_ids,
       echoed_by_ids[..$max_works] AS echoed_by_ids
