"""How much of a summary is lifted from another text."""

from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import words_of

_RUN = 3


def length_and_copied_share(summary: str, other: str) -> tuple[int, float]:
    """Count the summary's words, and the share that stand in a run of three that `other` has."""
    own, others = ([w.lower for w in words_of(Span(t, 0, len(t)))] for t in (summary, other))
    runs = set(zip(*(others[at:] for at in range(_RUN)), strict=False))
    starts = [at for at in range(len(own)) if tuple(own[at : at + _RUN]) in runs]
    copied = {at + step for at in starts for step in range(_RUN)}
    return len(own), len(copied) / (len(own) or 1)
