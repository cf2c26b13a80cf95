// In: $layer, a layer name; $batch_size, the maximum number of IN_LAYER relationships to delete.
// Out: deleted_count.
MATCH (:Vasari {id: 'layer:' + $layer})<-[member:IN_LAYER]-(:Vasari)
WITH member LIMIT $batch_size
DELETE member
RETURN count(*) AS deleted_count
