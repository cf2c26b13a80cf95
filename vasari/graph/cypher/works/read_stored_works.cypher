// Out: for each work, the fields that show whether its file or catalogue row has changed.
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
RETURN work.id AS id, work.file AS file, work.extractor AS extractor, work.given AS given,
       image.path AS path, image.size AS size, image.modified AS modified, image.digest AS digest,
       image.crop AS crop, image.entry AS entry, image.catalogued AS catalogued,
       image.credits AS credits, work.collection AS collection, work.artist AS byline,
       image.fields AS fields, image.copies AS copies
