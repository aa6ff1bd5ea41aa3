"""Groups inputs so that little of a batch is padding."""

from collections.abc import Callable, Iterator, Sequence

#: Called between batches, as a sign of life. It may raise to cancel the work.
OnProgress = Callable[[], None]


def unwatched() -> None:
    """The `OnProgress` of a caller who does not care."""


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Yield batches of indexes, longest first, that fill at most `budget` once padded."""
    order = sorted(range(len(lengths)), key=lambda at: -lengths[at])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
