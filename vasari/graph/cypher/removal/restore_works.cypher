// Reverses hide_works. A relationship stays hidden while its other end is.
// In: $works [{element_id, credits}], where null keeps the stored credits; $part_types.
UNWIND $works AS row
MATCH (work:VasariRemovedWork)-[:VASARI_REMOVED {vasari_type: 'HAS_IMAGE'}]->(image:VasariRemoved)
WHERE elementId(work) = row.element_id
SET image.credits = coalesce(row.credits, image.credits)
WITH work
UNWIND [work] + COLLECT {
  MATCH (work)-[ownership:VASARI_REMOVED]->(part:VasariRemoved)
  WHERE ownership.vasari_type IN $part_types
  RETURN part
} AS node
WITH collect(DISTINCT node) AS nodes
CALL (nodes) {
  UNWIND nodes AS node
  WITH node, node.vasari_labels AS node_labels
  SET node:$(node_labels)
  REMOVE node:VasariRemoved:VasariRemovedWork, node.vasari_labels, node.vasari_removal
}
UNWIND nodes AS node
MATCH (node)-[edge:VASARI_REMOVED]-(other)
WHERE other.vasari_labels IS NULL
WITH collect(DISTINCT edge) AS edges
UNWIND edges AS edge
WITH edge, startNode(edge) AS source, endNode(edge) AS target, edge.vasari_type AS edge_type
CREATE (source)-[copy:$(edge_type)]->(target)
SET copy = properties(edge), copy.vasari_type = null, copy.vasari_artist_id = null
DELETE edge
