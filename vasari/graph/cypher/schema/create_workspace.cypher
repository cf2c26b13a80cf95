// In: $format. Creates the nodes that every workspace has.
MERGE (workspace:Vasari {id: 'vasari:workspace'})
ON CREATE SET workspace:Workspace, workspace.format = $format
MERGE (analysis:Vasari {id: 'vasari:analysis'})
ON CREATE SET analysis:Analysis, analysis.complete = false, analysis.current = false
MERGE (layer:Vasari {id: 'layer:compression'})
ON CREATE SET layer:Layer, layer.name = 'compression', layer.kind = 'compression'
