"""Plotting functions: tables and arrays in, Matplotlib figures out. No module uses pyplot."""
