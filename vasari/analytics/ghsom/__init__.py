"""The growing hierarchical self-organizing map (GHSOM), and networks built from its clusters."""
