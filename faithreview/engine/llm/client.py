"""One request to an LLM, with the waiting and the falling back that servers need."""

import logging
import os
import random
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from functools import cache
from time import time
from typing import Any

from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.llm.endpoints import Endpoint
from faithreview.engine.llm.ledger import Usage

CHARACTERS_PER_TOKEN = 4
_TRIES = 4
# A shorter key is a placeholder such as "none", which a reply may hold as an ordinary word.
_SHORTEST_KEY = 16
_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 120
_OVERFLOW = re.compile(r"context (?:length|size|window)|prompt is too long", re.IGNORECASE)


class Ending(Enum):
    FINISHED = auto()
    CUT_OFF = auto()
    #: The request was too long for the model.
    OVERFLOW = auto()
    FAILED = auto()


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    user: str
    schema: Mapping[str, Any]
    expected_tokens: int

    @property
    def tokens_in(self) -> int:
        return (len(self.system) + len(self.user)) // CHARACTERS_PER_TOKEN


@dataclass(frozen=True, slots=True)
class Reply:
    ending: Ending
    #: The model's words, or the cause of a failure.
    text: str = ""
    usage: Usage = field(default_factory=Usage)


class Client:
    """Safe to share between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._slots = threading.Semaphore(endpoint.concurrency)
        # How many of the ways to ask for JSON this server has turned down.
        self._refused_formats = 0

    def price(self, tokens_in: int, tokens_out: int) -> Usage:
        rates = self.endpoint.price or (None if self.endpoint.url else _listed(self.endpoint.model))
        cost = (tokens_in * rates[0] + tokens_out * rates[1]) / 1e6 if rates else None
        return Usage(tokens_in, tokens_out, cost)

    def send(self, request: Request, stop: threading.Event) -> Reply:
        """Raises ModelUnavailableError when no other request would fare any better."""
        errors = _litellm().exceptions
        with self._slots:
            for attempt in range(_TRIES):
                try:
                    return self._send_in_best_format(request)
                except tuple(errors.LITELLM_EXCEPTION_TYPES) as error:
                    failure = error
                self._raise_if_refused(failure)
                if attempt == _TRIES - 1 or stop.wait(_pause(failure, attempt)):
                    break
        if isinstance(failure, errors.Timeout):
            return Reply(Ending.FAILED, f"no reply came in {self.endpoint.timeout:g} seconds")
        is_limited = isinstance(failure, errors.RateLimitError)
        if not (is_limited or stop.is_set()) and (probe := self._probe()):
            return Reply(Ending.FAILED, f"the server failed: {self._cause(failure)}", probe.usage)
        raise self._unavailable("does not answer", failure)

    def _probe(self) -> Reply | None:
        """Tell a server that is down from one that fails on a single request."""
        with suppress(*_litellm().exceptions.LITELLM_EXCEPTION_TYPES):
            return self._complete(Request("Reply with OK.", "{}", {}, expected_tokens=1), None)
        return None

    def _send_in_best_format(self, request: Request) -> Reply:
        schema = {"name": "answers", "strict": True, "schema": request.schema}
        formats: list[Mapping[str, Any] | None] = [
            {"type": "json_schema", "json_schema": schema},
            {"type": "json_object"},
            None,
        ]
        errors = _litellm().exceptions
        for level in range(self._refused_formats, len(formats)):
            try:
                reply = self._complete(request, formats[level])
            except (errors.BadRequestError, errors.UnprocessableEntityError) as error:
                if isinstance(error, errors.ContextWindowExceededError) or _OVERFLOW.search(
                    str(error)
                ):
                    return Reply(Ending.OVERFLOW)
                cause = self._cause(error)
            else:
                self._refused_formats = max(self._refused_formats, level)
                return reply
        return Reply(Ending.FAILED, f"the server rejected the request: {cause}")

    def _complete(self, request: Request, response_format: Mapping[str, Any] | None) -> Reply:
        endpoint = self.endpoint
        response = _litellm().completion(
            model=endpoint.model,
            messages=[
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            api_base=endpoint.url or None,
            # With no key at all, litellm would send the user's hosted one to their own server.
            api_key=endpoint.key or ("none" if endpoint.url else None),
            response_format=response_format,
            temperature=0,
            # Room for a model that thinks first.
            max_tokens=2048 + 2 * request.expected_tokens,
            timeout=endpoint.timeout,
            max_retries=0,
            drop_params=True,
        )
        choice, counted = response.choices[0], getattr(response, "usage", None)
        text = choice.message.content or ""
        usage = self.price(
            getattr(counted, "prompt_tokens", 0) or request.tokens_in,
            getattr(counted, "completion_tokens", 0) or len(text) // CHARACTERS_PER_TOKEN,
        )
        ending = Ending.CUT_OFF if choice.finish_reason == "length" else Ending.FINISHED
        return Reply(ending, endpoint.scrubbed(text, _SHORTEST_KEY), usage)

    def _raise_if_refused(self, error: Exception) -> None:
        status = getattr(error, "status_code", None)
        if status in (401, 403):
            # The server's own words are left out, since they often quote part of the key.
            raise ModelUnavailableError(
                f"The LLM {self.endpoint.name} refused its key ({status}). Check the key."
            ) from None
        if status in (402, 404):
            raise self._unavailable(f"answered {status}", error) from None

    def _unavailable(self, what: str, error: Exception) -> ModelUnavailableError:
        name, where = self.endpoint.name, self.endpoint.destination
        return ModelUnavailableError(f"The LLM {name}, on {where}, {what}: {self._cause(error)}")

    def _cause(self, error: Exception) -> str:
        words = self.endpoint.scrubbed(str(error)).partition("\n")[0]
        return re.sub(r"^(?:[\w.]*(?:Error|Exception)\s*[:-]\s*)+", "", words)[:300]


@cache
def client_for(endpoint: Endpoint) -> Client:
    """One client for each endpoint, so that its concurrency holds across a whole process."""
    return Client(endpoint)


def _pause(error: Exception, attempt: int) -> float:
    backoff = _FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(1, 1.25)  # noqa: S311
    headers = getattr(error, "litellm_response_headers", None) or {}
    asked = headers.get("retry-after", "")
    with suppress(ValueError):
        wait = (
            float(asked)
            if asked[:1].isdigit()
            else parsedate_to_datetime(asked).timestamp() - time()
        )
        return min(max(wait, 0), _LONGEST_PAUSE_SECONDS)
    return float(backoff)


def _listed(model: str) -> tuple[float, float] | None:
    prices = _litellm().model_cost
    listing = prices.get(model) or prices.get(model.partition("/")[2]) or {}
    if "input_cost_per_token" not in listing:
        return None
    return 1e6 * listing["input_cost_per_token"], 1e6 * listing.get("output_cost_per_token", 0)


@cache
def _litellm() -> Any:
    # Without these, importing it fetches a price list and loads any .env file that it finds.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    import litellm

    litellm.suppress_debug_info = True
    # Its log holds whole requests.
    logging.getLogger("LiteLLM").disabled = True
    return litellm
