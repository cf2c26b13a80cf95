// In: $works [{id, credits, byline, previous_byline}]. A byline that a user has edited is kept.
UNWIND $works AS row
MATCH (work:Vasari {id: row.id})-[:HAS_IMAGE]->(image:Vasari)
SET image.credits = row.credits,
    work.artist = CASE WHEN coalesce(work.artist, '') = coalesce(row.previous_byline, '')
                       THEN row.byline ELSE work.artist END
