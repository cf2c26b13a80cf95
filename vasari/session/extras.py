"""Checks that the optional dependencies of a command are available."""

import sys
import warnings
from importlib.util import find_spec

from vasari.errors import MissingExtra, VasariError

_PRETRAINED_MODEL_MODULES = ("torch", "torchvision", "transformers", "timm")


def has_torch_models() -> bool:
    """Return whether PyTorch and its model libraries are installed. Nothing is imported."""
    return all(map(find_spec, _PRETRAINED_MODEL_MODULES))


def require_learn_extra() -> None:
    """Raise unless PyTorch Geometric is installed and can run. Nothing is imported."""
    # PyTorch Geometric 2.8 calls torch.jit.script, which no torch built for Python 3.15 has.
    if sys.version_info >= (3, 15):
        major, minor = sys.version_info[:2]
        raise VasariError(
            f"This needs PyTorch Geometric, which needs Python 3.14, and this is Python "
            f"{major}.{minor}. Install Vasari with its 'learn' extra under Python 3.14, and open "
            "the same workspace there."
        )
    if not (find_spec("torch") and find_spec("torch_geometric")):
        raise MissingExtra("learn")
    # Importing PyTorch Geometric 2.8 emits this warning, which no user can act on.
    warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")
