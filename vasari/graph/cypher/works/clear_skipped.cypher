// In: $paths of files that are no longer skipped. A node with a user's additions only loses its label.
UNWIND $paths AS path
MATCH (skipped:Vasari {id: 'skipped:' + path})
REMOVE skipped:Skipped
WITH skipped
WHERE size(labels(skipped)) = 1 AND NOT EXISTS { (skipped)--() }
  AND all(key IN keys(skipped) WHERE key IN ['id', 'path', 'file', 'reason'])
DELETE skipped
