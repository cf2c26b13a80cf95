// Ids are unique across all Vasari nodes, so that no index is on a label that other data may use.
CREATE CONSTRAINT vasari_id IF NOT EXISTS FOR (node:Vasari) REQUIRE node.id IS UNIQUE
