// Out: the number of works.
RETURN COUNT { (:Vasari:Artwork) } AS work_count
