// In: $arrays, the map that `read_space` returns.
MERGE (space:Vasari {id: 'vasari:vision_space'})
SET space:VisionSpace, space += $arrays
