// Drops the vector index, so that it can be created with other dimensions.
DROP INDEX vasari_vision IF EXISTS
