// Out: the path of each linked user table by source name, as JSON, or null.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
RETURN workspace.table_paths AS table_paths
