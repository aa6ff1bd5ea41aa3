"""A printed line, measured in points along and across its own direction of writing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import isclose


@dataclass(frozen=True, slots=True)
class Cell:
    """Words with only ordinary spaces between them."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Line:
    cells: tuple[Cell, ...]
    page: int
    #: The distance of the baseline from the top of the page.
    y: float
    page_height: float
    size: float
    is_bold: bool

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return min(self.cells[0].left, self.cells[-1].left)

    @property
    def right(self) -> float:
        return max(self.cells[0].right, self.cells[-1].right)

    def has_size_of(self, other: "Line", *, within: float = 0.07) -> bool:
        return isclose(self.size, other.size, rel_tol=within)

    def is_beside(self, other: "Line") -> bool:
        return self.page == other.page and abs(self.y - other.y) < 0.55 * max(self.size, other.size)


def body_size(lines: Iterable[Line]) -> float:
    """The size of the font in which most of the text is set."""
    letters: Counter[float] = Counter()
    for line in lines:
        letters[round(line.size, 1)] += len(line.text)
    return max(letters, key=letters.__getitem__, default=0)
