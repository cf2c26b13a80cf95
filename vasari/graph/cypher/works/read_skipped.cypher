// Out: the files that could not be ingested, each with the reason.
MATCH (skipped:Vasari:Skipped)
RETURN skipped.file AS file, skipped.reason AS reason, skipped.path AS path
ORDER BY path
