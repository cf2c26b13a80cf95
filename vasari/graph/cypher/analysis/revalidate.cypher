// Marks the analysis as current if it is complete and its inputs are unchanged, else as stale.
// In: $inputs_digest, the digest of the works' present dates and artists.
MATCH (analysis:Vasari {id: 'vasari:analysis'})
SET analysis.current = analysis.complete AND coalesce(analysis.inputs = $inputs_digest, false)
