// In: $node_id of a work or an artist. Out: the museum and authority records linked to it.
MATCH (:Vasari {id: $node_id})-[link:SAME_AS]->(record:Vasari:Record)
RETURN record.source AS source, record.name AS name, record.uri AS uri,
       record.institution AS institution, link.method AS method, link.confidence AS confidence
ORDER BY source, name
