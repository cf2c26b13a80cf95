// Replaces the labels and relationship types of works, their images and their regions, so that no
// query on the documented graph matches them. In: $ids; $removal_number; $part_types.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
UNWIND [work] + COLLECT {
  MATCH (work)-[ownership]->(part:Vasari) WHERE type(ownership) IN $part_types RETURN part
} AS node
WITH collect(DISTINCT node) AS nodes, collect(DISTINCT work) AS works
CALL (nodes) {
  UNWIND nodes AS node
  MATCH (node)-[edge:!VASARI_REMOVED]-()
  WITH collect(DISTINCT edge) AS edges
  UNWIND edges AS edge
  WITH edge, startNode(edge) AS source, endNode(edge) AS target
  CREATE (source)-[copy:VASARI_REMOVED]->(target)
  SET copy = properties(edge), copy.vasari_type = type(edge),
      copy.vasari_artist_id = CASE WHEN source:Vasari&Artist THEN source.id END
  DELETE edge
}
CALL (nodes) {
  UNWIND nodes AS node
  WITH node, labels(node) AS node_labels
  REMOVE node:$(node_labels)
  SET node:VasariRemoved, node.vasari_labels = node_labels
}
UNWIND works AS work
SET work:VasariRemovedWork, work.vasari_removal = $removal_number
