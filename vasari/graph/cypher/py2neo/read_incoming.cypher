// In: $identity; TYPE; LABEL. Out: the start node and the properties of each incoming edge.
// py2neo knows only a node's numeric $identity, and id() is deprecated. An element id is that number
// after a prefix that all nodes of the database share.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
WITH split(elementId(workspace), ':') AS id_parts
WITH id_parts[0] + ':' + id_parts[1] + ':' + toString($identity) AS element_id
MATCH (node:Vasari)<-[edge:__TYPE__]-(other:Vasari:__LABEL__)
WHERE elementId(node) = element_id
RETURN other, properties(edge)
ORDER BY other.rank, other.year, other.id
