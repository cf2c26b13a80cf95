// Deletes the fitted vision space, so that the next analysis cannot be an update.
MATCH (space:Vasari {id: 'vasari:vision_space'})
DETACH DELETE space
