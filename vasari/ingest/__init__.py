"""Readers that convert images, catalogues and museum formats to records."""
