"""Load the vectors of a custom layer from a file, or compute them with a pretrained model."""
