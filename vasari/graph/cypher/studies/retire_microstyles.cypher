// In: $ids of microstyles. Relabels each FormerMicrostyle under a new id, and retypes its members.
UNWIND $ids AS id
MATCH (microstyle:Vasari {id: id})
SET microstyle:FormerMicrostyle, microstyle.id = 'former-' + id + ':' + randomUUID()
REMOVE microstyle:Microstyle
WITH microstyle
MATCH (work:Vasari)-[member:IN_MICROSTYLE]->(microstyle)
CREATE (work)-[former:FORMER_IN_MICROSTYLE]->(microstyle)
SET former = properties(member)
DELETE member
