// Out: every property key that the database has stored.
CALL db.propertyKeys() YIELD propertyKey
RETURN propertyKey
