// Out: the properties of each artist, ordered by id.
MATCH (artist:Vasari:Artist)
RETURN properties(artist) AS properties
ORDER BY artist.id
