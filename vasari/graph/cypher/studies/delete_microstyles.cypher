// In: $kept_ids. Deletes every other Microstyle node and its relationships.
MATCH (microstyle:Vasari:Microstyle)
WHERE NOT microstyle.id IN $kept_ids
DETACH DELETE microstyle
