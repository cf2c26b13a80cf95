"""Numerical analysis of a collection: arrays and DataFrames in, scores out."""
