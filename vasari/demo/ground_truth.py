"""The fictional painters and their roles: the ground truth that an analysis should recover."""

from dataclasses import dataclass
from typing import Literal

type Role = Literal["tradition", "innovator", "follower", "copyist"]


@dataclass(frozen=True)
class Painter:
    """One fictional painter.

    Attributes
    ----------
    subject : str
        Part of the painter's name and, except for a copyist, the key in `STYLE_PARAMETERS`.
    role : {"tradition", "innovator", "follower", "copyist"}
        A tradition exists from the start, and an innovator introduces a new style. A follower
        starts from the mature style of the one painter in `follows`, and gradually diverges. A
        copyist imitates individual works by the painters in `follows`.
    style : str
        The style label in the catalogue.
    first_year, last_year : int
        Dates of the first and the last work.
    work_count : int
        Number of works, evenly spaced in time.
    follows : tuple of str
        Names of the painters who influenced this one.
    """

    subject: str
    role: Role
    style: str
    first_year: int
    last_year: int
    work_count: int
    follows: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The artist's name in the catalogue."""
        return f"Generated {'Copyist' if self.role == 'copyist' else 'Master'} of {self.subject}"


def _get_names(*subjects: str) -> tuple[str, ...]:
    """Return the catalogue names of the painters with these `subjects`, who are not copyists."""
    return tuple(f"Generated Master of {subject}" for subject in subjects)


PAINTERS = (
    Painter("Hills", "tradition", "Horizons", 1870, 1915, 15),
    Painter("Gardens", "tradition", "Broken Colour", 1872, 1921, 15),
    Painter("Dunes", "follower", "Horizons", 1917, 1968, 9, _get_names("Hills")),
    Painter("Discs", "innovator", "Orbits", 1890, 1900, 6),
    Painter("Moons", "follower", "Orbits", 1902, 1926, 10, _get_names("Discs")),
    Painter("Grids", "innovator", "Divisions", 1908, 1918, 7),
    Painter("Windows", "follower", "Divisions", 1920, 1936, 12, _get_names("Grids")),
    Painter("Tiles", "follower", "Divisions", 1938, 1954, 12, _get_names("Windows")),
    Painter("Veils", "follower", "Divisions", 1956, 1975, 10, _get_names("Tiles")),
    Painter("Shards", "innovator", "Flight", 1926, 1934, 7),
    Painter("Kites", "follower", "Flight", 1936, 1960, 10, _get_names("Shards")),
    Painter("Storms", "innovator", "Gesture", 1940, 1949, 6),
    Painter("Threads", "follower", "Gesture", 1951, 1973, 10, _get_names("Storms")),
    Painter("Waves", "innovator", "Rhythm", 1952, 1960, 6),
    Painter("Ribbons", "follower", "Rhythm", 1962, 1975, 8, _get_names("Waves")),
    Painter("the Salon", "copyist", "Copies", 1924, 1946, 6, _get_names("Hills", "Gardens")),
    Painter("the Bazaar", "copyist", "Copies", 1948, 1972, 6, _get_names("Discs", "Shards")),
)

LINEAGE = _get_names("Grids", "Windows", "Tiles", "Veils")
"""A chain of painters, each of whom follows the previous one.

Windows keeps the black lines and fills them with colour. Tiles keeps that colour and drops the
lines. Veils enlarges and blurs the tiles.
"""
