// Marks the analysis as stale. In: $permanent, true to also remove the digest of its inputs, so
// that it cannot be revalidated.
MATCH (analysis:Vasari {id: 'vasari:analysis'})
SET analysis.current = false,
    analysis.inputs = CASE WHEN $permanent THEN null ELSE analysis.inputs END
