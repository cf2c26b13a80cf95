// In: $custom_kinds, the kinds of custom layer; $custom_only, whether to omit built-in layers.
// Out: one row per layer, custom layers first, each group by name.
MATCH (node:Vasari:Layer)
WITH node, node.kind IN $custom_kinds AS is_custom
WHERE is_custom OR NOT $custom_only
RETURN node.name AS layer, node.kind AS kind, node.source AS source,
       COLLECT {
         MATCH (node)<-[member:IN_LAYER]-() RETURN size(member.vector) LIMIT 1
       }[0] AS dimensions,
       COUNT { (node)<-[:IN_LAYER]-() } AS works,
       CASE WHEN is_custom THEN COUNT { (node)<-[:IN_LAYER {estimated: true}]-() } END AS estimated,
       node.weight AS weight
ORDER BY is_custom DESC, layer
