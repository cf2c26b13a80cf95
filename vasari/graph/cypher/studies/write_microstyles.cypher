// In: $microstyles [{properties, parent}], where `parent` is a microstyle name or null.
UNWIND $microstyles AS row
MERGE (microstyle:Vasari {id: 'microstyle:' + row.properties.name})
SET microstyle:Microstyle, microstyle += row.properties
WITH collect(row) AS rows
UNWIND rows AS row
MATCH (child:Vasari {id: 'microstyle:' + row.properties.name})
MATCH (parent:Vasari {id: 'microstyle:' + row.parent})
MERGE (child)-[:PART_OF]->(parent)
