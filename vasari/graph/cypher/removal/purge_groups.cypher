// Deletes the hidden artists, styles and collections that no removed work refers to any more.
MATCH (node:VasariRemoved)
WHERE NOT EXISTS { (node)--() }
DELETE node
