"""What a summary is compared with: one canonical text, which may have named parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from faithreview.engine.text.canonical import canonical

_BETWEEN_PARTS = "\n\n"


@dataclass(frozen=True, slots=True)
class Part:
    """One of several documents within a source. No quote crosses its edges."""

    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(canonical(text))

    @classmethod
    def joined(cls, named_texts: Iterable[tuple[str, str]]) -> Self:
        """Make one document of several, leaving out the empty ones."""
        texts: list[str] = []
        parts: list[Part] = []
        start = 0
        for name, raw in named_texts:
            if text := canonical(raw):
                texts.append(text)
                parts.append(Part(canonical(name), start, start + len(text)))
                start += len(text) + len(_BETWEEN_PARTS)
        return cls(_BETWEEN_PARTS.join(texts), tuple(parts) if len(parts) > 1 else ())

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The offsets of each part, or of the whole text when it has none."""
        return [(part.start, part.end) for part in self.parts] or [(0, len(self.text))]
