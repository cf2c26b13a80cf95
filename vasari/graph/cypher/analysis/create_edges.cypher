// In: TYPE; $ids of works; and one element per edge in $earlier and $later (indices into $ids),
// $similarity and $implication. Each work is looked up once, however many edges it has.
// Out: the number of edges created, which is 0 if one of the works does not exist.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
WITH collect(work) AS works
WHERE size(works) = size($ids)
UNWIND range(0, size($earlier) - 1) AS i
WITH i, works[$earlier[i]] AS earlier, works[$later[i]] AS later
CREATE (earlier)-[:__TYPE__ {similarity: $similarity[i], implication: $implication[i]}]->(later)
RETURN count(*) AS created_count
