"""Duplicate detection: descriptors of fingerprints, candidate search, and alignment of pairs."""
