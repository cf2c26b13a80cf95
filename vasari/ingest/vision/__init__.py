"""Pretrained vision transformers, run by NumPy and numba without PyTorch."""
