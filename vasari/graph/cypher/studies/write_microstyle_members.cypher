// In: $groups [[microstyle name, ids of works that are not yet its members, their ranks in it]].
UNWIND $groups AS row
MATCH (microstyle:Vasari {id: 'microstyle:' + row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (work:Vasari {id: row[1][i]})
CREATE (work)-[:IN_MICROSTYLE {rank: row[2][i]}]->(microstyle)
