"""One request to an LLM, with the waiting and the falling back that servers need."""

import random
import threading
from collections.abc import Hashable, Mapping
from functools import cache, cached_property
from typing import Any

from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.llm import providers
from faithreview.engine.llm.budgets import Price, RequestSize, Usage
from faithreview.engine.llm.endpoints import Endpoint
from faithreview.engine.llm.faults import Fault, ProviderError
from faithreview.engine.llm.limits import Limits, was_shortened
from faithreview.engine.llm.providers import Completion
from faithreview.engine.llm.replies import quoted, without_thinking
from faithreview.engine.llm.requests import CHARACTERS_PER_TOKEN, Ending, Reply, Request

_TRIES = 4
# Timeouts on fewer texts than this may be the fault of those texts.
_TEXTS_TO_BLAME_THE_SERVER = 5
_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 120
_PROBE = Request("Reply with OK.", "{}", None, expected_tokens=16)
_NO_ANSWER = "the server's reply had no answer in it"
_FILTERED = "the provider's content filter blocked it"


class LlmRefusedError(ModelUnavailableError):
    """The server turns down the key, the account or the model, which only its operator can mend."""


class LlmUnreachableError(ModelUnavailableError):
    """The server is down, overloaded or hanging, which may pass."""


class Client:
    """Safe to share between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._slots = threading.Semaphore(endpoint.concurrency)
        self._limits = Limits()
        # How many of the ways to ask for JSON this server has turned down.
        self._refused_formats = 0
        # The topics of the requests that have timed out since one was last answered.
        self._unanswered: set[Hashable] = set()
        self._needs_probing = False

    @cached_property
    def price(self) -> Price | None:
        endpoint = self.endpoint
        return endpoint.price or (None if endpoint.url else providers.listed_price(endpoint.model))

    def size_of(self, request: Request) -> RequestSize:
        return self._limits.size_of(request, self.price)

    def send(self, request: Request, max_tokens: int, stop: threading.Event) -> Reply:
        """Have one completion made at most, so that one reservation covers it.

        Raises ModelUnavailableError, at no cost, when no other request would fare any better.
        """
        with self._slots:
            if stop.is_set():
                return Reply(Ending.SEND_AGAIN)
            if self._needs_probing:
                return Reply(Ending.SEND_AGAIN, usage=self._probe())
            return self._send_patiently(request, max_tokens, stop)

    def _send_patiently(self, request: Request, max_tokens: int, stop: threading.Event) -> Reply:
        for attempt in range(_TRIES):
            try:
                reply = self._send_within_limits(request, max_tokens)
            except ProviderError as error:
                failure = error
            else:
                self._unanswered.clear()
                return reply
            self._raise_if_hopeless(failure)
            if final := self._reply_instead_of(failure, request):
                return final
            if attempt < _TRIES - 1 and stop.wait(_pause(failure, attempt)):
                return Reply(Ending.SEND_AGAIN)
        if failure.fault is Fault.RATE_LIMIT:
            raise LlmUnreachableError(self._saying(f"keeps to its rate limit: {failure.cause}"))
        return Reply(Ending.FAILED, f"the server failed: {failure.cause}", self._probe())

    def _reply_instead_of(self, error: ProviderError, request: Request) -> Reply | None:
        """What becomes of this one request, unless waiting may help it."""
        match error.fault:
            case Fault.TIMEOUT:
                self._unanswered.add(request.topic)
                self._needs_probing = True
                return Reply(Ending.TIMED_OUT, error.cause, usage=None)
            case Fault.TOO_LARGE:
                return Reply.overflow(request, error.context, Usage())
            case Fault.RATE_LIMIT if 0 < (error.input_per_minute or 0) < request.tokens_in:
                return Reply.overflow(request, error.input_per_minute, Usage())
            case Fault.FILTERED:
                return Reply(Ending.FAILED, f"{_FILTERED}: {error.cause}")
            case Fault.REJECTED:
                return Reply(Ending.FAILED, f"the server rejected the request: {error.cause}")
            case Fault.NO_CHOICES:
                return Reply(Ending.EMPTY, _NO_ANSWER, usage=None)
        return None

    def _raise_if_hopeless(self, error: ProviderError) -> None:
        # The server's own words about a key are left out, since they often quote part of it.
        advice = f"Check {self.endpoint.variable('KEY')}."
        match error.fault:
            case Fault.KEY:
                raise LlmRefusedError(self._saying(f"refused its key ({error.status}). {advice}"))
            case Fault.EXPIRED_KEY:
                raise LlmRefusedError(self._saying(f"says that its key has expired. {advice}"))
            case Fault.CREDIT:
                raise LlmRefusedError(self._saying(f"has no credit left: {error.cause}"))
            case Fault.ACCESS:
                raise LlmRefusedError(self._saying(f"answered {error.status}: {error.cause}"))
            case Fault.DAILY_QUOTA:
                raise LlmUnreachableError(self._saying(f"has used up today's quota: {error.cause}"))

    def _probe(self) -> Usage:
        """Tell a server that is down, hanging or too slow from one that fails on a single text."""
        # More than one job's worth, so that work which waits and tries again still gets on.
        if len(self._unanswered) >= max(_TEXTS_TO_BLAME_THE_SERVER, self.endpoint.concurrency + 1):
            self._unanswered.clear()
            seconds, setting = self.endpoint.timeout, self.endpoint.variable("TIMEOUT")
            raise LlmUnreachableError(
                self._saying(f"answers no request within the {seconds:g} seconds of {setting}.")
            )
        try:
            answered = providers.complete(self.endpoint, _PROBE, _PROBE.expected_tokens, None)
            usage = self._usage_of(_PROBE, answered)
        except ProviderError as error:
            self._raise_if_hopeless(error)
            # A rejection still shows that the server is up. Reasoning models refuse tiny replies.
            if error.fault is not Fault.REJECTED:
                raise LlmUnreachableError(self._saying(f"does not answer: {error.cause}")) from None
            usage = Usage()
        self._needs_probing = False
        return usage

    def _send_within_limits(self, request: Request, max_tokens: int) -> Reply:
        """Ask for a shorter reply while that may make the request fit. Refusals are free."""
        allowed, least = self._limits.fitted(request, max_tokens), request.expected_tokens
        while True:
            try:
                completion = self._send_in_best_format(request, allowed)
            except ProviderError as error:
                if error.fault is not Fault.TOO_LARGE or not error.counts_the_reply:
                    raise
                self._limits.learn_from(error)
                never_fits = error.context and request.fewest_tokens_in + least > error.context
                if never_fits or allowed <= least:
                    raise
                fitted = self._limits.fitted(request, allowed)
                allowed = fitted if fitted < allowed else max(allowed // 2, least)
            else:
                return self._reply_of(completion, request, allowed, max_tokens)

    def _send_in_best_format(self, request: Request, max_tokens: int) -> Completion:
        if request.schema is None:
            return providers.complete(self.endpoint, request, max_tokens, None)
        schema = {"name": "answers", "strict": True, "schema": request.schema}
        formats: list[Mapping[str, Any] | None] = [
            {"type": "json_schema", "json_schema": schema},
            {"type": "json_object"},
            None,
        ]
        level = self._refused_formats
        while True:
            try:
                completion = providers.complete(self.endpoint, request, max_tokens, formats[level])
            except ProviderError as error:
                if error.fault is not Fault.REJECTED or formats[level] is None:
                    raise
                level += 1
            else:
                self._refused_formats = max(self._refused_formats, level)
                return completion

    def _reply_of(self, answered: Completion, request: Request, allowed: int, wanted: int) -> Reply:
        """`allowed` is the `max_tokens` that the server took, and `wanted` the one reserved."""
        usage, is_self_hosted = self._usage_of(request, answered), self.endpoint.is_self_hosted
        if was_shortened(request, answered.tokens_in, is_self_hosted=is_self_hosted):
            return Reply.overflow(request, answered.tokens_in, usage)
        if answered.refusal:
            return Reply(Ending.FAILED, f"it declined, saying {quoted(answered.refusal)}", usage)
        if answered.is_filtered:
            return Reply(Ending.FAILED, _FILTERED, usage)
        if not answered.is_cut_off:
            if answered.text:
                return Reply(Ending.FINISHED, answered.text, usage)
            return Reply(Ending.EMPTY, _NO_ANSWER, usage)
        if not _was_still_thinking(answered):
            return Reply(Ending.CUT_OFF, answered.text or "", usage)
        # Ollama and llama.cpp take any `max_tokens`, and stop short of it when the context is full.
        had_no_room = allowed < wanted or 0 < answered.tokens_out < allowed // 2
        if had_no_room and usage.tokens_in > usage.tokens_out:
            return Reply.overflow(request, None, usage)
        if not had_no_room and self._limits.allow_more_thinking_than(allowed):
            return Reply(Ending.SEND_AGAIN, usage=usage)
        spent = answered.tokens_out or allowed
        return Reply(Ending.FAILED, f"it was still thinking after {spent:,} tokens", usage)

    def _usage_of(self, request: Request, answered: Completion) -> Usage:
        tokens_in = answered.tokens_in or request.tokens_in
        tokens_out = answered.tokens_out or len(answered.text or "") // CHARACTERS_PER_TOKEN
        self._limits.hidden = max(self._limits.hidden, tokens_in - request.most_tokens_in)
        return Usage.at(self.price, tokens_in, tokens_out)

    def _saying(self, what: str) -> str:
        return f"The LLM {self.endpoint.name}, on {self.endpoint.destination}, {what}"


@cache
def client_for(endpoint: Endpoint) -> Client:
    """One client for each endpoint, so that its concurrency holds across a whole process."""
    return Client(endpoint)


def _was_still_thinking(answered: Completion) -> bool:
    """Not every server counts the thinking, but an answer has no more tokens than bytes."""
    answer = without_thinking(answered.text or "").encode()
    mostly_thought = 2 * answered.tokens_of_thinking > answered.tokens_out
    return not answer or mostly_thought or len(answer) < answered.tokens_out


def _pause(error: ProviderError, attempt: int) -> float:
    if (asked := error.seconds_to_wait) is not None:
        return min(asked, _LONGEST_PAUSE_SECONDS)
    return float(_FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(1, 1.25))  # noqa: S311
