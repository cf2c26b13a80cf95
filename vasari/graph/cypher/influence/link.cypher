// In: $source and $target, ids. Out: the properties of the computed link between them, if there is one.
MATCH (:Vasari {id: $source})-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]->(:Vasari {id: $target})
RETURN properties(link) AS properties
