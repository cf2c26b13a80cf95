// In: $dimensions. The index is on the Vasari label, since other data may use the label Image.
CREATE VECTOR INDEX vasari_vision IF NOT EXISTS
FOR (image:Vasari) ON image.vision_embedding
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine'}}
