// Out: the format version, or no row if the database has no workspace.
MATCH (workspace:Vasari:Workspace {id: 'vasari:workspace'})
RETURN workspace.format AS format
