// Out: the properties of the Analysis node.
MATCH (analysis:Vasari {id: 'vasari:analysis'})
RETURN properties(analysis) AS analysis
