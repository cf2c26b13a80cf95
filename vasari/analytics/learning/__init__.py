"""Models that learn labels and influences from the graph.

Only `influence`, `label_network`, `label_prediction` and `training` require PyTorch.
"""
