"""The studies, one per module. Each builds a `Study`: a figure, its tables and a summary."""
