// In: $keys. Out: the id of each work, and a list of its values for those keys.
MATCH (work:Vasari:Artwork)
RETURN work.id, [key IN $keys | work[key]]
