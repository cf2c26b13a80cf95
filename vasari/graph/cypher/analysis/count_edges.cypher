// In: TYPE, a layer's relationship type. Out: its number of edges.
MATCH (:Vasari)-[edge:__TYPE__]->()
RETURN count(edge) AS edge_count
