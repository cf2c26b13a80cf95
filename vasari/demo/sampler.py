"""What a painter brings to a canvas: a manner, and a hand that makes the choices."""

from dataclasses import dataclass, fields, replace

import numpy as np

from vasari.records.arrays import FloatArray

Colour = tuple[float, ...]


@dataclass(frozen=True)
class Manner:
    """A way of painting one motif.

    `palette` holds sRGB rows in 0-255: the ground, the darkest colour, then the rest. `density`
    counts the forms and `line` is a width in pixels; each motif says of what. `disorder` runs
    from 0 to 1. `softness` and `looseness` are how many pixels an edge is blurred and dragged by.
    """

    motif: str
    title: str
    palette: FloatArray
    proportion: float
    density: float
    line: float = 0
    disorder: float = 0
    softness: float = 0
    looseness: float = 2
    impasto: float = 1

    def towards(self, other: Manner, share: float) -> Manner:
        """The manner that lies `share` of the way to another with the same motif."""
        blended = {
            field.name: (1 - share) * getattr(self, field.name) + share * getattr(other, field.name)
            for field in fields(self)
            if field.type is not str
        }
        return replace(other, **blended)


class Hand:
    """The random choices of one composition.

    Two hands with one `design` make the same choices, except that each misses every position, size
    and colour by about `slip` of its range, in its own way. That is how a copy is made.
    """

    def __init__(self, design: int, own: np.random.Generator, slip: float = 0) -> None:
        self._design, self._own, self._slip = np.random.default_rng(design), own, slip

    def between(self, low: float, high: float) -> float:
        """A measurement. Control flow must not depend on it, or a copy would lose its way."""
        share = self._design.random() + self._slip * self._own.normal()
        return low + (high - low) * min(max(share, 0), 1)

    def several(self, low: float, high: float, count: int) -> FloatArray:
        """So many measurements."""
        shares = self._design.random(count) + self._slip * self._own.normal(size=count)
        return low + (high - low) * shares.clip(0, 1)

    def order(self, count: int) -> list[int]:
        """A permutation, which a copy keeps."""
        return self._design.permutation(count).tolist()

    def mix(self, rgb: FloatArray, spread: float = 6) -> Colour:
        """A colour as it comes off the palette: never twice the same."""
        shift = self.between(-spread, spread) + self.several(-spread / 2, spread / 2, 3)
        return tuple(np.clip(rgb + shift, 0, 255).tolist())

    def colours(self, palette: FloatArray, count: int, spread: float = 6) -> list[Colour]:
        """So many colours, going through the palette in a fresh order each time round."""
        rounds = range(count // len(palette) + 1)
        picks = [index for _ in rounds for index in self.order(len(palette))]
        return [self.mix(palette[index], spread) for index in picks[:count]]
