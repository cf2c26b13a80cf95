// In: $ids; $digest. Out: the id and the float16 bytes of each vision vector from that model.
UNWIND $ids AS id
MATCH (:Vasari {id: id})-[:HAS_IMAGE]->(image:Vasari {model_digest: $digest})
RETURN id, image.vision_vector
