// In: TYPE, one of Vasari's relationship types; KEY, a property that every computed edge of TYPE has
// and a user's own edge lacks; $batch_size, the maximum number to delete. Out: deleted_count.
MATCH (:Vasari)-[edge:__TYPE__]->(:Vasari)
WHERE edge.__KEY__ IS NOT NULL
WITH edge LIMIT $batch_size
DELETE edge
RETURN count(*) AS deleted_count
