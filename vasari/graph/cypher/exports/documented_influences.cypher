// Out: one map per documented influence or teaching relationship and source.
MATCH (influencer:Vasari:Artist)-[link:INFLUENCED|TAUGHT]->(influenced:Vasari:Artist)
WITH influencer, link, influenced ORDER BY influenced.id, influencer.id, type(link), link.source
RETURN link {influencer_id: influencer.id, influenced_id: influenced.id,
             influencer: influencer.name, influenced: influenced.name,
             relation: CASE type(link) WHEN 'TAUGHT' THEN 'teacher' ELSE 'influence' END,
             .source, .citation}
