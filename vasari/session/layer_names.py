"""Lists of layer names, as the parameter `layers` takes them."""

from vasari.session.filters import NameFilter, to_name_list
from vasari.session.stored_analysis import StoredAnalysis


def resolve_base_layers(analysis: StoredAnalysis, names: NameFilter) -> list[str]:
    """Resolve approximate layer `names`, and expand each aggregate to its base layers."""
    base_layers = []
    for name in split_layer_names(names):
        layer = analysis.layers[analysis.resolve_layer_name(name)]
        base_layers += resolve_base_layers(analysis, layer.members) or [layer.name]
    return base_layers


def split_layer_names(names: NameFilter) -> list[str]:
    """List `names`, each of which may hold several names separated by commas."""
    return [name for text in to_name_list(names) for name in text.split(",")]
