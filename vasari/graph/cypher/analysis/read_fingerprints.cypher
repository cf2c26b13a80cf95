// Out: the id and the duplicate-detection fingerprint of each work.
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
RETURN work.id, image.fingerprint
