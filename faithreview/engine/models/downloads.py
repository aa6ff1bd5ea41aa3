"""How far the download of a model has got."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Download:
    model: str
    #: Bytes so far, and in all.
    done: int
    total: int


OnDownload = Callable[[Download], None]
