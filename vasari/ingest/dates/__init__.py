"""Parse free-text catalogue dates into ranges of years."""
