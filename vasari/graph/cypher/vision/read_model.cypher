// Out: the workspace's model. `source` is 'none' if it was declined, and null if never chosen.
MATCH (workspace:Vasari {id: 'vasari:workspace'})
RETURN workspace.model AS source, workspace.model_revision AS revision,
       workspace.model_digest AS digest, workspace.model_width AS width
