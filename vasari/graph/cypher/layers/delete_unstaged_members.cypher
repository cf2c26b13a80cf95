// In: $layer. Deletes the vectors that have no staged replacement, such as those of removed works.
MATCH (:Vasari {id: 'layer:' + $layer})<-[member:IN_LAYER|VASARI_REMOVED]-()
WHERE member.vasari_type = 'IN_LAYER' OR type(member) = 'IN_LAYER' AND member.staged_vector IS NULL
DELETE member
