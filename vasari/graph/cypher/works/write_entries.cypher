// In: $works [{id, properties, image}]. A null property is removed.
UNWIND $works AS row
MATCH (work:Vasari {id: row.id})-[:HAS_IMAGE]->(image:Vasari)
SET work += row.properties, image += row.image
