"""How far the download of a model has got."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Download:
    model: str
    #: Bytes so far, and in all.
    done: int
    total: int

    @property
    def label(self) -> str:
        return f"Downloading {self.model} (MB)"

    @property
    def megabytes(self) -> tuple[int, int]:
        """So far, and in all."""
        return self.done // 10**6, self.total // 10**6


OnDownload = Callable[[Download], None]
