"""A synthetic collection with known influences.

`collection` generates the images and the catalogue, and `ground_truth` defines the painters.
"""
