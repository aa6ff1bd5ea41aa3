from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def bundled(
    items: Iterable[Item], weigh: Callable[[Item], float], full: float
) -> Iterator[list[Item]]:
    """Yield runs of items, each ending with the item that brings its weight up to `full`."""
    bundle: list[Item] = []
    weight = 0.0
    for item in items:
        bundle.append(item)
        weight += weigh(item)
        if weight >= full:
            yield bundle
            bundle, weight = [], 0
    if bundle:
        yield bundle
