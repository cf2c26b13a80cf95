// In: $properties, where a null removes one; $min_format, the oldest format that can hold them.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
SET workspace += $properties,
    workspace.format = CASE WHEN workspace.format < $min_format THEN $min_format
                            ELSE workspace.format END
