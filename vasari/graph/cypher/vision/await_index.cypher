// In: $timeout_seconds. Waits until the vector index can be queried.
CALL db.awaitIndex('vasari_vision', $timeout_seconds)
