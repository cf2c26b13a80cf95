"""An open workspace: its connection, stored analysis, name lookup, filters and cache."""
