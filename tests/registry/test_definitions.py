import pkgutil
import subprocess
import sys

import pytest

from vasari.records.image_features import RELATIONS
from vasari.registry.layers import LAYERS, RELATION_LAYERS
from vasari.registry.scores import SCORES


def test_registry_imports_no_other_package():
    code = (
        "import sys, vasari.registry.layers, vasari.registry.scores\n"
        "assert not {'numpy', 'pandas', 'vasari.analytics', 'vasari.records'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", SCORES)
def test_score_function_resolves(name):
    assert callable(pkgutil.resolve_name(SCORES[name].function))


def test_relation_layers_match_stored_relation_columns():
    assert RELATION_LAYERS == RELATIONS


def test_layers_match_analyzed_layers(demo_workspace):
    rows = demo_workspace.query("MATCH (layer:Layer) RETURN layer.name, layer.kind, layer.members")
    stored = {name: (kind, tuple(members or ())) for name, kind, members in rows.to_numpy()}
    assert stored == {name: (layer.kind, layer.members) for name, layer in LAYERS.items()}
