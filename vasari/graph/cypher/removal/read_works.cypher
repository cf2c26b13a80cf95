// Out: for each stored work, the fields by which a user can select it.
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
RETURN elementId(work) AS element_id, null AS removal_number, work.id AS id, work.file AS file,
       work.artist AS artist, work.title AS title, work.year AS year,
       work.collection AS collection, image.path AS path, image.digest AS digest,
       image.size AS size, image.modified AS modified_ns,
       COLLECT { MATCH (artist:Vasari)-[:CREATED]->(work) RETURN [artist.id, artist.name] } AS creators
