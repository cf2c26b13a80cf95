import pytest

from vasari.graph.custom_layers import CustomLayer, read_custom_layers, update_layer_definition

# Definitions with their stored properties. Vasari 0.1.0 stored the first two.
STORED_LAYERS = [
    (
        CustomLayer("mine", "vectors", "/v.npy", order_path="/order.txt", estimate_missing=True),
        {
            "name": "mine",
            "kind": "vectors",
            "source": "/v.npy",
            "order": "/order.txt",
            "estimate_missing": True,
        },
    ),
    (
        CustomLayer("dino", "model", "org/model", revision="abc123", probe_vector=[0.5, -1.0]),
        {
            "name": "dino",
            "kind": "model",
            "source": "org/model",
            "revision": "abc123",
            "probe": [0.5, -1.0],
            "estimate_missing": False,
        },
    ),
    (
        CustomLayer("czech", "vectors", "/v.csv", encoding="windows-1250"),
        {
            "name": "czech",
            "kind": "vectors",
            "source": "/v.csv",
            "encoding": "windows-1250",
            "estimate_missing": False,
        },
    ),
]


@pytest.mark.parametrize(("layer", "properties"), STORED_LAYERS)
def test_read_custom_layers_loads_stored_keys(empty_workspace, layer, properties):
    empty_workspace.query(
        "CREATE (layer:Vasari:Layer {id: 'layer:' + $stored.name}) SET layer += $stored",
        {"stored": properties},
        write=True,
    )
    assert read_custom_layers(empty_workspace._session.graph) == {layer.name: layer}


@pytest.mark.parametrize(("layer", "properties"), STORED_LAYERS)
def test_update_layer_definition_writes_stored_keys(empty_workspace, layer, properties):
    update_layer_definition(empty_workspace._session.graph, layer)
    [stored] = empty_workspace.query(
        "MATCH (layer:Layer {name: $name}) RETURN properties(layer) AS stored", {"name": layer.name}
    )["stored"]
    assert stored == properties | {"id": f"layer:{layer.name}"}


def test_from_properties_defaults_absent_keys():
    layer = CustomLayer.from_properties({"name": "mine", "kind": "vectors"})
    assert layer == CustomLayer("mine", "vectors", None)
