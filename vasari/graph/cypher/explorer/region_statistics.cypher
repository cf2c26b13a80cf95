// In: $work_ids. Out: each work's year, its number of regions, and their area-weighted mean
// lightness and chroma in CIELAB units.
UNWIND $work_ids AS id
MATCH (work:Vasari {id: id})-[:HAS_REGION]->(region:Vasari)
WITH work, region.area AS area, region.lab AS lab
WITH work, count(*) AS regions, sum(area) AS total_area, sum(area * lab[0]) AS lightness_sum,
     sum(area * sqrt(lab[1] ^ 2 + lab[2] ^ 2)) AS chroma_sum
RETURN work.id AS id, work.year AS year, regions, lightness_sum / total_area AS lightness,
       chroma_sum / total_area AS chroma
