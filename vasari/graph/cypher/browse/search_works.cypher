// In: $words, normalised for search; $path, an absolute file path. Out: the work at that path, and
// the works whose artists, title, year and file name contain all the words.
MATCH (image:Vasari:Image)
WHERE image.path = $path
   OR size($words) > 0
      AND all(word IN $words WHERE image.words CONTAINS word OR image.file_words CONTAINS word)
MATCH (work:Vasari)-[:HAS_IMAGE]->(image)
RETURN work.id AS id, work.file AS file, work.artist AS artist, work.title AS title,
       work.year AS year, image.path AS path, image.words AS words
ORDER BY year, file, id
