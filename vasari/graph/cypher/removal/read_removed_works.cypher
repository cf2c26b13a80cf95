// Out: the columns of read_works for each removed work.
MATCH (work:VasariRemovedWork)-[:VASARI_REMOVED {vasari_type: 'HAS_IMAGE'}]->(image:VasariRemoved)
RETURN elementId(work) AS element_id, work.vasari_removal AS removal_number, work.id AS id,
       work.file AS file, work.artist AS artist, work.title AS title, work.year AS year,
       work.collection AS collection, image.path AS path, image.digest AS digest,
       image.size AS size, image.modified AS modified_ns,
       COLLECT {
         MATCH (artist)-[credit:VASARI_REMOVED {vasari_type: 'CREATED'}]->(work)
         WHERE credit.vasari_artist_id IS NOT NULL
         RETURN [artist.id, artist.name]
       } AS creators
