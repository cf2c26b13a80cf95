// Out: each Wikidata id that several works have. Such an id identifies their artist.
MATCH (work:Vasari:Artwork)
WHERE work.wikidata_id IS NOT NULL
WITH work.wikidata_id AS id, count(*) AS work_count
WHERE work_count > 1
RETURN id
