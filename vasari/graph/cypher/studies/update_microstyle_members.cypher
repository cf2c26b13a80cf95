// In: $members [[work id, microstyle name, rank of the work in that microstyle]].
UNWIND $members AS row
MATCH (work:Vasari {id: row[0]})
MATCH (microstyle:Vasari {id: 'microstyle:' + row[1]})
MERGE (work)-[member:IN_MICROSTYLE]->(microstyle)
SET member.rank = row[2]
