// Marks the analysis as incomplete, and removes the previous run's rank intervals.
// In: $run; $null_properties, which maps each stability property to null.
MATCH (analysis:Vasari {id: 'vasari:analysis'})
WITH analysis, analysis.stability IS NOT NULL AS has_intervals
SET analysis.complete = false, analysis.current = false, analysis.run = $run,
    analysis.stability = null
WITH has_intervals
WHERE has_intervals
MATCH (node:Vasari&(Artwork|Artist))
SET node += $null_properties
