// Out: has_records, true if any current or former record is stored.
RETURN EXISTS { (:Vasari:Record) } OR EXISTS { (:Vasari:FormerRecord) } AS has_records
