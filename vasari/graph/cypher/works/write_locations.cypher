// In: $works [{id, file, image}]. Updates the path, size and modification time of each work's file.
UNWIND $works AS row
MATCH (work:Vasari {id: row.id})-[:HAS_IMAGE]->(image:Vasari)
SET work.file = row.file, image += row.image
