// In: $ids of records that are no longer linked; $record_keys, the properties that Vasari writes.
// Relabels them FormerRecord, and deletes each FormerRecord that has no other property or label, and
// no relationship.
CALL () {
  UNWIND $ids AS id
  MATCH (record:Vasari {id: id})
  REMOVE record:Record
  SET record:FormerRecord
}
MATCH (record:Vasari:FormerRecord)
WHERE size(labels(record)) = 2 AND all(key IN keys(record) WHERE key IN $record_keys)
  AND NOT EXISTS { (record)--() }
DELETE record
