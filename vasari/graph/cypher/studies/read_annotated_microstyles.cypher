// Out: the id, name, layer and member ids of each microstyle to which a user has added a property,
// a label or a relationship.
MATCH (microstyle:Vasari:Microstyle)
WHERE size(labels(microstyle)) > 2
   OR any(key IN keys(microstyle) WHERE NOT key IN ['id', 'name', 'layer', 'level', 'works', 'run'])
   OR EXISTS {
     MATCH (microstyle)-[edge]-(other)
     WHERE NOT (type(edge) = 'IN_MICROSTYLE' AND keys(edge) = ['rank']
                OR type(edge) = 'PART_OF' AND keys(edge) = []
                   AND (other:Microstyle OR other:FormerMicrostyle))
   }
RETURN microstyle.id AS id, microstyle.name AS name, microstyle.layer AS layer,
       COLLECT {
         MATCH (work:Vasari)-[member:IN_MICROSTYLE]->(microstyle)
         WHERE member.rank IS NOT NULL
         RETURN work.id
       } AS member_ids
