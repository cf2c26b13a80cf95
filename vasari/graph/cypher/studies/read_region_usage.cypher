// In: KEY, a property key of regions; $works [[work id, period]].
// Out: for each value of that property and each period, the count of regions and their total area.
UNWIND $works AS row
MATCH (:Vasari {id: row[0]})-[:HAS_REGION]->(region:Vasari)
RETURN region.__KEY__ AS value, row[1] AS period, count(*) AS regions, sum(region.area) AS area
