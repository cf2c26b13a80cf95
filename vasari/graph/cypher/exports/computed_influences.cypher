// In: LABEL, Artwork or Artist. Out: one map per computed link between two nodes with that label.
MATCH (influenced:Vasari:__LABEL__)
WITH influenced ORDER BY influenced.id
MATCH (influencer:Vasari:__LABEL__)-[link:MAY_HAVE_INFLUENCED WHERE link.layers IS NOT NULL]->(influenced)
RETURN link {influencer_id: influencer.id, influenced_id: influenced.id,
             influencer: coalesce(influencer.title, influencer.name),
             influenced: coalesce(influenced.title, influenced.name), .*}
