// In: LABEL and KEY, a user-supplied label and property name.
// Out: the element id and the KEY value (or null) of each non-Vasari node with LABEL.
MATCH (node:__LABEL__)
WHERE NOT node:Vasari
RETURN elementId(node) AS element_id, node.__KEY__ AS key_value
