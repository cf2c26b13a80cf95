"""Neo4j storage: the only package that uses the driver or names a Cypher file."""
