// In: TYPE; $edges [[element id, changed properties]]. Replaces each edge with a copy of TYPE.
UNWIND $edges AS row
MATCH (subject:Vasari)-[edge]->(other)
WHERE elementId(edge) = row[0]
CREATE (subject)-[copy:__TYPE__]->(other)
SET copy = properties(edge)
SET copy += row[1]
DELETE edge
