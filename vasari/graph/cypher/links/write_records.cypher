// In: $records, one map of the id and the changed properties per record. A null value removes one.
UNWIND $records AS row
MERGE (record:Vasari {id: row.id})
SET record:Record, record += row
REMOVE record:FormerRecord
