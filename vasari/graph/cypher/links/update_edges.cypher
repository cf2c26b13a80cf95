// In: $edges [[element id, properties]]. Sets the properties. A null value removes one.
UNWIND $edges AS row
MATCH (:Vasari)-[edge]->()
WHERE elementId(edge) = row[0]
SET edge += row[1]
