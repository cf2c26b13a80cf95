// Deletes removed works with their images, regions and relationships. In: $element_ids; $part_types.
UNWIND $element_ids AS element_id
MATCH (work:VasariRemovedWork)
WHERE elementId(work) = element_id
OPTIONAL MATCH (work)-[ownership:VASARI_REMOVED]->(part:VasariRemoved)
WHERE ownership.vasari_type IN $part_types
DETACH DELETE part, work
