// In: TYPE; $edges [[start id, end id, properties]]. Creates edges between Vasari's nodes.
UNWIND $edges AS row
MATCH (subject:Vasari {id: row[0]})
MATCH (other:Vasari {id: row[1]})
CREATE (subject)-[edge:__TYPE__]->(other)
SET edge = row[2]
