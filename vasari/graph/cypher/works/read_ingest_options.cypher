// Out: the options of earlier ingests as JSON, or null if none are stored.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
RETURN workspace.choices AS options
