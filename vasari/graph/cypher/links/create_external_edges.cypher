// In: TYPE; $edges [[start id, element id of a non-Vasari node, properties]]. Creates those edges.
UNWIND $edges AS row
MATCH (subject:Vasari {id: row[0]})
MATCH (other:!Vasari)
WHERE elementId(other) = row[1]
CREATE (subject)-[edge:__TYPE__]->(other)
SET edge = row[2]
