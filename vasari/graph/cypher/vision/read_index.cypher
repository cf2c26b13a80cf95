// Out: the dimensions of the vector index, or no row if it does not exist.
SHOW VECTOR INDEXES YIELD name, options
WHERE name = 'vasari_vision'
RETURN options.indexConfig['vector.dimensions'] AS dimensions
