// Out: whether the workspace has any work.
RETURN EXISTS { (:Vasari:Artwork) } AS has_works
