// In: $element_ids of the edges to delete.
UNWIND $element_ids AS element_id
MATCH (:Vasari)-[edge]->()
WHERE elementId(edge) = element_id
DELETE edge
