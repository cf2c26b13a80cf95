// In: $id_pairs [[old id, new id]]. The node is kept, with its links and any user's additions.
UNWIND $id_pairs AS id_pair
MATCH (artist:Vasari {id: id_pair[0]})
SET artist.id = id_pair[1]
