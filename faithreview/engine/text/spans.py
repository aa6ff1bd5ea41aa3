"""Exact slices of a text."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Span:
    """A slice of a canonical text. Offsets count code points, and `whole[start:end] == text`."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, whole: str, start: int, end: int) -> Self:
        return cls(whole[start:end], start, end)

    def shifted(self, by: int) -> "Span":
        return Span(self.text, self.start + by, self.end + by)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end
