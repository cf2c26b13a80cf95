"""`vasari report`: the results of an analysis as one self-contained HTML file."""
