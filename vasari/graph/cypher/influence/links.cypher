// In: LABEL, Artwork or Artist. Out: the computed links between such nodes, rejected and former ones
// included.
MATCH (source:Vasari:__LABEL__)
      -[link:MAY_HAVE_INFLUENCED|REJECTED_MAY_HAVE_INFLUENCED|FORMER_MAY_HAVE_INFLUENCED
        WHERE link.layers IS NOT NULL]->(target:Vasari)
RETURN source.id, target.id, properties(link), link:FORMER_MAY_HAVE_INFLUENCED
