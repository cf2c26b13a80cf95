"""The one description of every score and every built-in layer."""
