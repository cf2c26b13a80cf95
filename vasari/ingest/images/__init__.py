"""Decoding of image files to upright sRGB arrays, with their thumbnails and fingerprints."""
