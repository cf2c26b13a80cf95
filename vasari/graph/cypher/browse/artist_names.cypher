// In: $ids. Out: the id and name of each artist among them, including those without a stored work.
UNWIND $ids AS id
MATCH (artist:Vasari:Artist {id: id})
RETURN id, artist.name AS name
