// In: LABEL, Artwork or Artist. Out: one row, the sorted ids of the nodes with that label.
MATCH (node:Vasari:__LABEL__)
WITH node.id AS id ORDER BY id
RETURN collect(id)
