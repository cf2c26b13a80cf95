// Out: a map for each link from a work or an artist to a museum's or an authority's record.
MATCH (node:Vasari)-[link:SAME_AS]->(record:Vasari:Record)
WITH node, link, record ORDER BY node.id, record.source, record.uri
RETURN record {id: node.id, .kind, .source, .uri, .name, method: link.method,
               confidence: link.confidence}
