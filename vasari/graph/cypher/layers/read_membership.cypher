// In: $layer, a layer name.
// Out: one row per work, with the identifiers that a vector file may use and its state in the layer.
OPTIONAL MATCH (layer:Vasari {id: 'layer:' + $layer})
MATCH (work:Vasari:Artwork)-[:HAS_IMAGE]->(image:Vasari)
OPTIONAL MATCH (work)-[member:IN_LAYER]->(layer)
RETURN work.id AS id, work.catalogue_id AS catalogue_id, work.file AS file, image.path AS path,
       member IS NOT NULL AS has_vector, coalesce(member.estimated, false) AS is_estimated
ORDER BY file, id
