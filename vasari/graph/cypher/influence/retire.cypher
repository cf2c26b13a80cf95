// In: $links [[source id, target id]]. Gives those computed links the former type.
UNWIND $links AS row
MATCH (source:Vasari)-[link:MAY_HAVE_INFLUENCED|REJECTED_MAY_HAVE_INFLUENCED
                      WHERE link.layers IS NOT NULL]->(target:Vasari {id: row[1]})
WHERE source.id = row[0]
CREATE (source)-[copy:FORMER_MAY_HAVE_INFLUENCED]->(target)
SET copy = properties(link)
DELETE link
