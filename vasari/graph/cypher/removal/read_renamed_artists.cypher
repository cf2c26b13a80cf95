// In: $element_ids of removed works. Out: those with an artist who has been renamed or merged since
// their removal, with their stored credits and the [former id, present id] of each such artist.
UNWIND $element_ids AS element_id
MATCH (work:VasariRemovedWork)-[:VASARI_REMOVED {vasari_type: 'HAS_IMAGE'}]->(image:VasariRemoved)
WHERE elementId(work) = element_id
WITH element_id, image.credits AS credits,
     [(artist)-[credit:VASARI_REMOVED]->(work) WHERE credit.vasari_artist_id <> artist.id |
      [credit.vasari_artist_id, artist.id]] AS id_pairs
WHERE size(id_pairs) > 0
RETURN element_id, credits, id_pairs
