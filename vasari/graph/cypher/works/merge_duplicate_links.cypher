// In: $ids of artists that others were merged into; $review_method. Where two artists had the same
// link, one edge remains. It gains the user's properties of the other, with a suffix if they differ.
// Different citations are joined, since either may be the user's.
UNWIND $ids AS id
MATCH (:Vasari {id: id})-[edge:SAME_AS|NOT_SAME_AS|INFLUENCED|TAUGHT]-(other)
WHERE edge.linked = true OR other:Vasari:Record
WITH DISTINCT edge
ORDER BY coalesce(edge.method = $review_method, false) DESC
WITH startNode(edge) AS source, endNode(edge) AS target, type(edge) AS type,
     edge.source AS link_source, collect(edge) AS edges
UNWIND range(1, size(edges) - 1) AS index
WITH edges[0] AS kept, edges[index] AS duplicate, index
CALL (kept, duplicate, index) {
  UNWIND [key IN keys(duplicate) WHERE NOT key IN ['method', 'confidence', 'citation']] AS key
  WITH duplicate[key] AS value,
       CASE WHEN kept[key] <> duplicate[key] THEN key + '_' + toString(index + 1) ELSE key END AS new_key
  SET kept[new_key] = value
}
CALL (kept, duplicate) {
  WITH kept, toStringOrNull(duplicate.citation) AS citation
  WHERE citation <> coalesce(toStringOrNull(kept.citation), '')
  SET kept.citation = coalesce(toStringOrNull(kept.citation) + '; ', '') + citation
}
DELETE duplicate
