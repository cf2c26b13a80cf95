"""The parameters of each fictional painter's mature style."""

from dataclasses import dataclass, fields, replace

import numpy as np

from vasari.records.arrays import FloatArray


@dataclass(frozen=True)
class StyleParameters:
    """Parameters for rendering one motif.

    Attributes
    ----------
    motif : str
        Selects the function that draws the composition.
    title : str
        Stem of the works' titles.
    palette : ndarray of shape (colours, 3)
        sRGB in 0-255: the background, the darkest colour, then the rest.
    aspect_ratio : float
        Width divided by height.
    density : float
        Number of shapes. Each motif defines which.
    line_width : float
        A width in pixels. Each motif defines of what.
    disorder : float
        Irregularity, from 0 to 1.
    blur_sigma : float
        Blur of edges, in pixels.
    edge_drag : float
        Displacement of edges along the brush strokes, in pixels.
    impasto : float
        Strength of the strokes' relief and colour variation.
    """

    motif: str
    title: str
    palette: FloatArray
    aspect_ratio: float
    density: float
    line_width: float = 0
    disorder: float = 0
    blur_sigma: float = 0
    edge_drag: float = 2
    impasto: float = 1

    def interpolate(self, other: StyleParameters, fraction: float) -> StyleParameters:
        """Return the style that lies `fraction` of the way to `other`, which has the same motif."""
        values = {
            field.name: (1 - fraction) * getattr(self, field.name)
            + fraction * getattr(other, field.name)
            for field in fields(self)
            if field.type is not str
        }
        return replace(other, **values)


def _parse_palette(hex_codes: str) -> FloatArray:
    """Parse space-separated RRGGBB `hex_codes` into an array of shape (colours, 3)."""
    return np.array(list(bytes.fromhex(hex_codes)), dtype=float).reshape(-1, 3)


STYLE_PARAMETERS = {
    "Hills": StyleParameters(
        motif="horizons",
        title="Distance",
        palette=_parse_palette("e9d8ae 27322b 93a9ad e0a868 9aa59a 6f8471 8a7c48 4c5b3d"),
        aspect_ratio=1.4,
        density=5,
        disorder=0.6,
        blur_sigma=1,
        edge_drag=7,
        impasto=1.2,
    ),
    "Dunes": StyleParameters(
        motif="horizons",
        title="Drift",
        palette=_parse_palette("f0d9b0 40302b 9db0b2 e29a62 c4a892 b08a66 a06c44 6b4c38"),
        aspect_ratio=1.4,
        density=5,
        disorder=0.5,
        blur_sigma=1,
        edge_drag=7,
        impasto=1.2,
    ),
    "Gardens": StyleParameters(
        motif="dabs",
        title="Garden",
        palette=_parse_palette("7fa08c 274a4a 4f7f68 6f8fb8 a9bd7e e6a9b0 f1e3b4 9a8cc0"),
        aspect_ratio=1.15,
        density=1700,
        line_width=7,
        edge_drag=3,
        impasto=1.5,
    ),
    "Discs": StyleParameters(
        motif="discs",
        title="Orbit",
        palette=_parse_palette("e8d9b5 1f2540 d9482b f0a830 2b66a3 2f8c74 eadfc4 b8476e"),
        aspect_ratio=1,
        density=3,
        line_width=30,
        blur_sigma=0.5,
        edge_drag=4,
    ),
    "Moons": StyleParameters(
        motif="discs",
        title="Phase",
        palette=_parse_palette("c9c6b8 1a2140 c4603f e3b055 335c94 43838a e6dfcc 85507d"),
        aspect_ratio=1,
        density=3,
        line_width=32,
        blur_sigma=0.6,
        edge_drag=4,
    ),
    "Grids": StyleParameters(
        motif="divisions",
        title="Order",
        palette=_parse_palette("ece7da 1b1a1d c8301f ebe6d8 1f3f8c eee9de edc12e e2e0d8"),
        aspect_ratio=0.95,
        density=9,
        line_width=10,
        edge_drag=1.5,
        impasto=0.7,
    ),
    "Windows": StyleParameters(
        motif="divisions",
        title="Pane",
        palette=_parse_palette("6a4a48 1b1a22 b92f2c 2c8078 24468f e58a34 e9b93a 7a4a86"),
        aspect_ratio=0.9,
        density=22,
        line_width=7,
        disorder=0.35,
        edge_drag=3,
    ),
    "Tiles": StyleParameters(
        motif="divisions",
        title="Quarter",
        palette=_parse_palette("a8543a 9a5038 c2402e d9946a 6b3558 e8883a ebbd62 b0566a"),
        aspect_ratio=0.85,
        density=10,
        line_width=0,
        disorder=0.35,
        blur_sigma=2.4,
        edge_drag=8,
    ),
    "Veils": StyleParameters(
        motif="divisions",
        title="Veil",
        palette=_parse_palette("8c3a30 8c3a30 b8301f d9784c 4a2040 e0702a e9b050 9a3450"),
        aspect_ratio=0.78,
        density=5,
        line_width=0,
        disorder=0.1,
        blur_sigma=4.5,
        edge_drag=10,
        impasto=0.9,
    ),
    "Shards": StyleParameters(
        motif="shards",
        title="Ascent",
        palette=_parse_palette("ebe2cc 1c1b1c c63a24 22201f dba63a c63a24 2f4a78 8c8a80"),
        aspect_ratio=0.8,
        density=13,
        line_width=3,
        disorder=0.1,
        edge_drag=1.5,
        impasto=0.7,
    ),
    "Kites": StyleParameters(
        motif="shards",
        title="Updraught",
        palette=_parse_palette("dfe2d6 20242c d0553a 27364a e0b04e c8604a 35688a 7f9a90"),
        aspect_ratio=0.8,
        density=14,
        line_width=3,
        disorder=0.42,
        edge_drag=2,
        impasto=0.7,
    ),
    "Storms": StyleParameters(
        motif="gestures",
        title="Squall",
        palette=_parse_palette("e4dcc8 15161c 1d3a78 f2eee2 d99a2b 15161c 3f7ca0 b53a2a"),
        aspect_ratio=1.35,
        density=44,
        line_width=15,
        disorder=0.6,
        edge_drag=3,
        impasto=1.4,
    ),
    "Threads": StyleParameters(
        motif="gestures",
        title="Skein",
        palette=_parse_palette("ddd0b4 1a1a1c 24476a f2eee2 c9963c 1c2422 56877f a8482e"),
        aspect_ratio=1.35,
        density=54,
        line_width=11,
        disorder=0.75,
        edge_drag=3,
        impasto=1.4,
    ),
    "Waves": StyleParameters(
        motif="waves",
        title="Current",
        palette=_parse_palette("f0ece0 14284a 12808a 14284a e8604c 1c5a9a 12808a 14284a"),
        aspect_ratio=1.05,
        density=15,
        disorder=0.8,
        edge_drag=1,
        impasto=0.5,
    ),
    "Ribbons": StyleParameters(
        motif="waves",
        title="Cadence",
        palette=_parse_palette("f2e8d6 22305a 2a9088 30306a e8705a 3a68a8 d8a048 22305a"),
        aspect_ratio=1.05,
        density=14,
        disorder=0.7,
        edge_drag=1.2,
        impasto=0.5,
    ),
}
"""The mature style of each painter who is not a copyist, by `Painter.subject`."""
