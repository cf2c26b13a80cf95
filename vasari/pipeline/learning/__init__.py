"""Steps behind `layer` and `learn`: vectors of custom layers, and learning problems."""
