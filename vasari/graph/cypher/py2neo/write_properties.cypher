// In: $identity; $properties, which are custom ones. A null removes a property.
// py2neo knows only a node's numeric $identity, and id() is deprecated. An element id is that number
// after a prefix that all nodes of the database share.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
WITH split(elementId(workspace), ':') AS id_parts
WITH id_parts[0] + ':' + id_parts[1] + ':' + toString($identity) AS element_id
MATCH (node:Vasari)
WHERE elementId(node) = element_id
SET node += $properties
