// Out: the arrays of the fitted vision space as float32 bytes, or no row if there is none.
MATCH (space:Vasari {id: 'vasari:vision_space'})
RETURN space.mean AS mean, space.offset AS offset, space.projection AS projection
