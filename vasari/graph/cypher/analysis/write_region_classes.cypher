// In: $works [[id, shape classes, fitted swatches or null]], with both lists in order of rank.
UNWIND $works AS row
MATCH (:Vasari {id: row[0]})-[:HAS_REGION]->(region:Vasari)
WITH region, row[1][region.rank - 1] AS shape_class, row[2][region.rank - 1] AS swatch
SET region.shape_class = shape_class, region.fitted_swatch = swatch
