// In: LABEL, Style or Collection. Out: the sorted names of the nodes with that label.
MATCH (group:Vasari:__LABEL__)
RETURN group.name AS name
ORDER BY name
