"""What requests cost, and how much of that a budget allows."""

import math
from dataclasses import dataclass

from faithreview.engine.errors import ModelUnavailableError

#: Dollars per million tokens in and out.
Price = tuple[float, float]


class BudgetSpentError(ModelUnavailableError):
    """The next request could take the spending past its budget."""


@dataclass(frozen=True, slots=True)
class Usage:
    tokens_in: int = 0
    tokens_out: int = 0
    #: In dollars. None when the model's price is unknown, which is not the same as free.
    cost: float | None = 0

    @classmethod
    def at(cls, price: Price | None, tokens_in: int, tokens_out: int) -> "Usage":
        cost = (tokens_in * price[0] + tokens_out * price[1]) / 1e6 if price else None
        return cls(tokens_in, tokens_out, cost)

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Usage(self.tokens_in + other.tokens_in, self.tokens_out + other.tokens_out, cost)

    def __mul__(self, factor: float) -> "Usage":
        cost = None if self.cost is None else self.cost * factor
        return Usage(round(self.tokens_in * factor), round(self.tokens_out * factor), cost)

    def __str__(self) -> str:
        cost = (
            "cost unknown" if self.cost is None else f"${self.cost:,.{2 if self.cost >= 1 else 4}f}"
        )
        return f"{self.tokens:,} tokens, {cost}"

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out


@dataclass(frozen=True, slots=True)
class RequestSize:
    """The most that a request can take, as far as that is known before it is sent."""

    tokens_in: int
    #: Its reply is likely to be cut off below the first, and is never allowed more than the second.
    least_out: int
    most_out: int
    price: Price | None

    def usage(self, tokens_out: int) -> Usage:
        return Usage.at(self.price, self.tokens_in, tokens_out)


@dataclass(frozen=True, slots=True)
class Budget:
    tokens: int | None = None
    dollars: float | None = None

    def __str__(self) -> str:
        tokens = [] if self.tokens is None else [f"{self.tokens:,} tokens"]
        dollars = [] if self.dollars is None else [f"${self.dollars:,.10g}"]
        return " or ".join(tokens + dollars) or "no limit"

    def is_passed_by(self, usage: Usage) -> bool:
        in_tokens = self.tokens is not None and usage.tokens > self.tokens
        return in_tokens or (self.dollars is not None and (usage.cost or 0) > self.dollars)

    def allow(
        self, size: RequestSize, spent: Usage, in_flight: Usage, name: str = "budget"
    ) -> int | None:
        """Return how many tokens the reply may have, or None to wait for the requests in flight.

        Those mostly take less than was reserved for them, so only once they are back is the last
        of the budget handed out, or BudgetSpentError raised.
        """
        if self.dollars is not None and (size.price is None or spent.cost is None):
            raise BudgetSpentError(f"This LLM's price is unknown, so give the {name} in tokens.")
        used = spent + in_flight + size.usage(0)
        by_tokens = math.inf if self.tokens is None else self.tokens - used.tokens
        by_dollars = self._tokens_out_for_the_rest(used, size)
        room = min(by_tokens, by_dollars)
        if room >= size.most_out:
            return size.most_out
        if in_flight.tokens:
            return None
        if room >= size.least_out:
            return int(room)
        limit = Budget(tokens=self.tokens) if room == by_tokens else Budget(dollars=self.dollars)
        # One very long source can pass a budget that is not half used. Do not call that spent.
        if limit.is_passed_by(spent * 2):
            raise BudgetSpentError(f"The {name} of {limit} is spent.")
        raise BudgetSpentError(
            f"The {name} of {limit} has too little left for the next request, "
            f"which needs {size.usage(size.least_out)}."
        )

    def _tokens_out_for_the_rest(self, used: Usage, size: RequestSize) -> float:
        if self.dollars is None or size.price is None:
            return math.inf
        if used.cost is None or used.cost > self.dollars:
            return 0
        return 1e6 * (self.dollars - used.cost) / size.price[1] if size.price[1] else math.inf
