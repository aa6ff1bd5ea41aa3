"""What was asked and what it cost, so that nothing is paid for twice or beyond a budget."""

import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from faithreview.engine.errors import ModelUnavailableError


class BudgetSpentError(ModelUnavailableError):
    """The next request would take the spending past its budget."""


@dataclass(frozen=True, slots=True)
class Usage:
    tokens_in: int = 0
    tokens_out: int = 0
    #: In dollars. None when the model's price is unknown, which is not the same as free.
    cost: float | None = 0

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Usage(self.tokens_in + other.tokens_in, self.tokens_out + other.tokens_out, cost)

    def __str__(self) -> str:
        cost = (
            "cost unknown" if self.cost is None else f"${self.cost:,.{2 if self.cost >= 1 else 4}f}"
        )
        return f"{self.tokens:,} tokens, {cost}"

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out


@dataclass(frozen=True, slots=True)
class Budget:
    tokens: int | None = None
    dollars: float | None = None

    def require_room_for(self, usage: Usage) -> None:
        if self.tokens is not None and usage.tokens > self.tokens:
            raise BudgetSpentError(f"The budget of {self.tokens:,} tokens is spent.")
        if self.dollars is not None and usage.cost is None:
            raise BudgetSpentError("This LLM's price is unknown, so give the budget in tokens.")
        if self.dollars is not None and (usage.cost or 0) > self.dollars:
            raise BudgetSpentError(f"The budget of ${self.dollars:g} is spent.")


class Ledger(ABC):
    """It is only ever called on the thread that asks the questions."""

    budget = Budget()

    @abstractmethod
    def recall(self, key: str) -> str | None: ...

    @abstractmethod
    def remember(self, key: str, reply: str) -> None: ...

    @abstractmethod
    def spent(self) -> Usage: ...

    @abstractmethod
    def spend(self, usage: Usage) -> None: ...


class FolderLedger(Ledger):
    """Keeps each reply in a file, for use without a database."""

    def __init__(self, folder: Path, budget: Budget | None = None) -> None:
        self._folder = folder
        self._spent = Usage()
        self.budget = budget or Budget()

    def recall(self, key: str) -> str | None:
        with suppress(OSError):
            return (self._folder / key).read_text("utf-8")
        return None

    def remember(self, key: str, reply: str) -> None:
        # A cache that cannot be written costs money later, but must not lose this answer now.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                draft.write(reply.encode())
            Path(draft.name).replace(self._folder / key)

    def spent(self) -> Usage:
        return self._spent

    def spend(self, usage: Usage) -> None:
        self._spent += usage
