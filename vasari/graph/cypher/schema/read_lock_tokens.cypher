// Out: for each database, the tokens of the open transactions that hold or request the write lock.
SHOW TRANSACTIONS YIELD database, metaData, status
WHERE metaData.vasari_writer IS NOT NULL AND NOT status STARTS WITH 'Terminated'
RETURN database, collect(metaData.vasari_writer) AS tokens
