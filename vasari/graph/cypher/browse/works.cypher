// In: $ids. Out: a summary row for each work, in the same order.
UNWIND $ids AS id
MATCH (work:Vasari:Artwork {id: id})
RETURN id, work.file AS file, work.artist AS artist, work.title AS title, work.year AS year,
       work.style AS style, coalesce(work.flags, []) AS flags, work.duplicate_of AS duplicate_of
