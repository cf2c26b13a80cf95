// In: $links [[source id, target id]]. Makes those former links current again.
UNWIND $links AS row
MATCH (source:Vasari)-[link:FORMER_MAY_HAVE_INFLUENCED
                      WHERE link.layers IS NOT NULL]->(target:Vasari {id: row[1]})
WHERE source.id = row[0]
CREATE (source)-[copy:MAY_HAVE_INFLUENCED]->(target)
SET copy = properties(link)
DELETE link
