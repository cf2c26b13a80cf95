// Out: for each linked label of non-Vasari nodes, its source name and the numbers of linked works
// and artists.
MATCH (subject:Vasari)-[edge:SAME_AS {linked: true}]->(:!Vasari)
RETURN edge.source AS source,
       count(DISTINCT CASE WHEN subject:Artwork THEN subject END) AS work_count,
       count(DISTINCT CASE WHEN subject:Artist THEN subject END) AS artist_count
ORDER BY source
