"""What every part check is, and how it words a reason."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from textwrap import shorten

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.text.spans import Span


@dataclass(frozen=True, slots=True)
class Doubt:
    #: From 0 to 1: how plainly the pattern shows. What that is worth is a fitted weight.
    strength: float
    fault: Fault


@dataclass(frozen=True, slots=True)
class PartCheck:
    """Looks at one part of a claim, without a model. No check decides a verdict alone."""

    #: Stable, because the fitted weights are stored under it.
    id: str
    doubts: Callable[[Inquiry], Iterable[Doubt]]

    def examine(self, inquiry: Inquiry) -> Doubt | None:
        if not inquiry.nearby:
            return None
        doubts = (doubt for doubt in self.doubts(inquiry) if doubt.strength > 0)
        return max(doubts, key=lambda doubt: doubt.strength, default=None)


def quoted(span: Span) -> str:
    return f'"{shorten(span.text, 70, placeholder="…")}"'


def changed(error_type: ErrorType, given: Span, written: Span) -> Fault:
    reason = f"The source says {quoted(given)}; the summary says {quoted(written)}."
    return Fault(error_type, reason, (written,), (given,))


def absent(error_type: ErrorType, written: Span) -> Fault:
    return Fault(error_type, f"The source does not mention {quoted(written)}.", (written,))
