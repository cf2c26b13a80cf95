// In: $date_range_limit, the range in years from which a work gets no score. Out: one row of counts.
MATCH (work:Vasari:Artwork)
WITH work, [year IN [work.year, work.year_from, work.year_to] |
            CASE WHEN year IS :: INTEGER THEN year END] AS years
WITH count(work) AS works, count(work.flags) AS flagged, count(work.duplicate_of) AS duplicates,
     count(CASE WHEN work.exclude = true THEN 1 END) AS excluded,
     count(CASE WHEN years[0] IS NULL THEN 1 END) AS undated,
     count(CASE WHEN years[2] - years[1] >= $date_range_limit THEN 1 END) AS vaguely_dated,
     min(years[0]) AS first_year, max(years[0]) AS last_year,
     collect(DISTINCT work.extractor) AS extractors
RETURN *, COUNT { (:Vasari)-[:HAS_REGION]->() } AS regions,
       COUNT { MATCH (artist:Vasari:Artist) WHERE (artist)-[:CREATED|ASSOCIATED_WITH]->() } AS artists
