"""Readers that convert the published files of museums and authorities to `Record` objects."""
