"""The split of artists into a half that rules were chosen on, and a half that is reported."""

import hashlib


def is_held_out(artist_name: str) -> bool:
    """Return whether the first byte of the SHA-256 of `artist_name` is odd."""
    return hashlib.sha256(artist_name.encode()).digest()[0] % 2 == 1
