"""Numerical methods used by the studies."""
