// In: $links [[source artist id, target artist id, properties]].
UNWIND $links AS row
MATCH (source:Vasari {id: row[0]})
MATCH (target:Vasari {id: row[1]})
CREATE (source)-[link:LEARNED_INFLUENCE]->(target)
SET link = row[2]
