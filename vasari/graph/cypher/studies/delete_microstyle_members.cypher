// In: $kept_ids of microstyles; $batch_size, the maximum number of the other microstyles'
// IN_MICROSTYLE relationships to delete. Out: deleted_count.
MATCH (microstyle:Vasari:Microstyle)
WHERE NOT microstyle.id IN $kept_ids
MATCH (microstyle)<-[member:IN_MICROSTYLE]-()
WITH member LIMIT $batch_size
DELETE member
RETURN count(*) AS deleted_count
