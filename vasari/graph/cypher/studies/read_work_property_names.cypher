// Out: name, one row for each property key that any work has.
MATCH (work:Vasari:Artwork)
UNWIND keys(work) AS name
RETURN DISTINCT name
