"""Parse artist credits, and resolve their spellings into distinct people."""
