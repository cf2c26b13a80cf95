// In: TYPE, $works [[later id, earlier ids]]. Nodes are compared, which is faster than reading ids.
// An edge without `implication` is a user's own, and is left out.
UNWIND $works AS row
WITH row[0] AS later_id, COLLECT { UNWIND row[1] AS id MATCH (work:Vasari {id: id}) RETURN work } AS works
MATCH (earlier)-[edge:__TYPE__]->(:Vasari {id: later_id})
WHERE CASE WHEN earlier IN works THEN edge.implication IS NOT NULL END
DELETE edge
