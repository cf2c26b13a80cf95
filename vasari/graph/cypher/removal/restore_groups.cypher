// Restores the hidden artists, styles and collections of the removed works $element_ids.
// If a style's or a collection's id has been reused, the new node takes over its relationships.
// An artist gets a temporary id instead, since only credit resolution can tell a namesake.
UNWIND $element_ids AS element_id
MATCH (work:VasariRemovedWork)-[:VASARI_REMOVED]-(node:VasariRemoved)
WHERE elementId(work) = element_id
  AND any(label IN node.vasari_labels WHERE label IN ['Artist', 'Style', 'Collection'])
  AND NOT node:VasariRemovedWork
WITH collect(DISTINCT node) AS nodes
UNWIND nodes AS node
CALL (node) {
  OPTIONAL MATCH (successor:Vasari {id: node.id})
  WITH node, successor, successor IS NOT NULL AND NOT successor:Artist AS is_replaced
  CALL (node, successor, is_replaced) {
    WITH * WHERE NOT is_replaced
    SET node.id = CASE WHEN successor IS NULL THEN node.id ELSE node.id + '#' + randomUUID() END
    WITH node, node.vasari_labels AS node_labels
    SET node:$(node_labels)
    REMOVE node:VasariRemoved, node.vasari_labels
  }
  WITH node, successor, is_replaced
  WHERE is_replaced
  CALL (node, successor) {
    MATCH (node)-[edge]-()
    WITH edge, [endpoint IN [startNode(edge), endNode(edge)] |
                CASE WHEN endpoint = node THEN successor ELSE endpoint END] AS ends
    WITH edge, ends[0] AS source, ends[1] AS target
    CREATE (source)-[copy:VASARI_REMOVED]->(target)
    SET copy = properties(edge)
  }
  DETACH DELETE node
}
