"""A mapping with known keys, whose values are loaded on access."""

from collections.abc import Callable, Collection, Iterator, Mapping


class LazyMapping[Value](Mapping[str, Value]):
    """Maps each of `keys` to the result of `load_value`, which is called on every access."""

    def __init__(self, keys: Collection[str], load_value: Callable[[str], Value]) -> None:
        self._keys = keys
        self._load_value = load_value

    def __getitem__(self, key: str) -> Value:
        if key not in self._keys:
            raise KeyError(key)
        return self._load_value(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
