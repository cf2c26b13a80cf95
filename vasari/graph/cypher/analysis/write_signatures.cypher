// In: $works [[id, signature]], the digest of the dates and artists that each was analysed with.
UNWIND $works AS row
MATCH (:Vasari {id: row[0]})-[:HAS_IMAGE]->(image:Vasari)
SET image.analysed_as = row[1]
