// Out: the works with a year that is not an integer, or that lies outside the work's own range.
MATCH (work:Vasari:Artwork)
WHERE any(year IN [work.year, work.year_from, work.year_to] WHERE NOT year IS :: INTEGER)
   OR work.year < work.year_from OR work.year > work.year_to
RETURN work.id AS id, work.file AS file, work.year AS year, work.year_from AS year_from,
       work.year_to AS year_to
ORDER BY file, id
