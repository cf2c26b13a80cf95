// In: TYPE, $works [[later id, {earlier id: [similarity, implication]}]].
// An edge without `implication` is a user's own, and is left out.
UNWIND $works AS row
MATCH (earlier:Vasari)-[edge:__TYPE__ WHERE edge.implication IS NOT NULL]->(:Vasari {id: row[0]})
WITH edge, row[1][earlier.id] AS edge_values
WHERE edge_values IS NOT NULL
SET edge.similarity = edge_values[0], edge.implication = edge_values[1]
