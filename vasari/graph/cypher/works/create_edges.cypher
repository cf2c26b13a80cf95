// In: $edges [{work_id, type, properties, node_id, label, node_properties}]. Creates each edge, from
// an artist or to a style or collection, and that node too if it does not exist.
UNWIND $edges AS row
MATCH (work:Vasari {id: row.work_id})
MERGE (node:Vasari {id: row.node_id})
ON CREATE SET node:$(row.label), node += row.node_properties
WITH row, CASE row.label WHEN 'Artist' THEN [node, work] ELSE [work, node] END AS ends
WITH row, ends[0] AS source, ends[1] AS target
CREATE (source)-[edge:$(row.type)]->(target)
SET edge = row.properties
