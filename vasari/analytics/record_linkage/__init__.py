"""Record linkage: match museum and authority records to stored works and artists."""
