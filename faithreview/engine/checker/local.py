"""The checker that runs on this machine. Importing this loads no model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from faithreview.engine.checker.claims import Claim, Sentence
from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.checker.screening import screen
from faithreview.engine.checker.settings import (
    DEFAULT_SETTINGS,
    MULTILINGUAL_MODEL,
    CheckerSettings,
)
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.documents import Document
from faithreview.engine.text.languages import ENGLISH, Language
from faithreview.engine.text.languages.detection import language_of
from faithreview.engine.text.spans import Span

# In bytes, of which a Japanese character has three.
_SHORTEST_FOREIGN = 30

if TYPE_CHECKING:
    from faithreview.engine.checker.pipeline import Pipeline
    from faithreview.engine.checker.retriever import Retriever
    from faithreview.engine.checker.search import Vectors

_in_use: "WeakValueDictionary[CheckerSettings, LocalChecker]" = WeakValueDictionary()


class LocalChecker:
    """Checks summaries with local models. An instance serves one thread at a time."""

    def __init__(self, settings: CheckerSettings = DEFAULT_SETTINGS) -> None:
        self.settings = settings
        self._pipeline: Pipeline | None = None
        self._on_download: OnDownload | None = None
        # Holding it keeps its models shared, also while every project uses a checker of its own.
        self._shipped = self.shared(replace(settings, tuning=None)) if settings.tuning else None

    @classmethod
    def shared(cls, settings: CheckerSettings) -> "LocalChecker":
        """Return the checker that this process is already using, so that its models load once."""
        return _in_use.setdefault(settings, cls(settings))

    @property
    def revision(self) -> str:
        """The hub's commit of the main model, once it is loaded. A folder has none."""
        return self._pipeline.revision if self._pipeline else ""

    @property
    def retriever(self) -> "Retriever":
        return self._loaded().retriever

    def load(self, on_download: OnDownload | None = None) -> None:
        """Make the models ready, downloading any that are missing. Raises ModelUnavailableError.

        The multilingual ones wait for the first text that needs them, and report to `on_download`.
        """
        self._on_download = on_download or self._on_download
        self._loaded(on_download)

    def for_case(self, case: Case) -> "LocalChecker":
        """Return the checker whose models can read both texts."""
        return self if case.is_english else self._multilingual

    def check(
        self, cases: Sequence[Case], on_progress: OnProgress | None = None
    ) -> list[list[Finding]]:
        """Return, for each case, a finding for each of its positions.

        `on_progress` is called every few seconds at least, and may raise to cancel.
        """
        for case in cases:
            case.require_texts()
        # Only the shipped models can tell a topic from a headline.
        guess = not self.settings.calibrated
        screened = [{at: screen(c, at, guess_topics=guess) for at in c.positions} for c in cases]
        open_sentences = [
            Sentence(case, at)
            for case, findings in zip(cases, screened, strict=True)
            for at in case.positions
            if not findings[at]
        ]
        checked = iter(self._check(open_sentences, on_progress or unwatched))
        return [
            [findings[at] or next(checked) for at in case.positions]
            for case, findings in zip(cases, screened, strict=True)
        ]

    def read(
        self,
        claims: Sequence[Claim],
        text: Document,
        on_progress: OnProgress,
        *,
        fast: bool = False,
    ) -> list[float]:
        """Return the probability that `text` backs each claim, and seek no reason or fix."""
        from faithreview.engine.checker.retriever import Query

        queries = [Query(claim, text) for claim in claims]
        return [each.score for each in self._loaded().analyse(queries, on_progress, fast=fast)]

    def embed(self, texts: Sequence[str], on_progress: OnProgress) -> "Vectors":
        """Return the search model's vector for each text."""
        return self.retriever.embed(texts, on_progress)

    @cached_property
    def _multilingual(self) -> "LocalChecker":
        return self.shared(CheckerSettings(MULTILINGUAL_MODEL))

    def _check(self, sentences: Sequence[Sentence], on_progress: OnProgress) -> list[Finding]:
        english = {at: s for at, s in enumerate(sentences) if not _needs_multilingual(s)}
        checked = self._loaded().check(list(english.values()), on_progress) if english else ()
        found = dict(zip(english, checked, strict=True))
        others = {
            at: sentence
            for at, sentence in enumerate(sentences)
            if at not in found or _rests_on_another_language(found[at])
        }
        failures = {at: cause for at in others if (cause := _why_unreadable(others[at]))}
        if readable := {at: each for at, each in others.items() if at not in failures}:
            try:
                pipeline = self._multilingual._loaded(self._on_download)
            except ModelUnavailableError as error:
                # Raising would hold up the English texts too.
                failures |= dict.fromkeys(readable, str(error))
            else:
                checked = pipeline.check(list(readable.values()), on_progress)
                for at, finding in zip(readable, checked, strict=True):
                    found[at] = replace(
                        finding, model=f"{MULTILINGUAL_MODEL}@{pipeline.revision[:7]}"
                    )
        found |= {at: Finding(others[at].span, None, failure=why) for at, why in failures.items()}
        return [found[at] for at in range(len(sentences))]

    def _loaded(self, on_download: OnDownload | None = None) -> "Pipeline":
        from faithreview.engine.checker.pipeline import Pipeline

        if self._pipeline is None:
            if self._shipped and self.settings.tuning:
                self._pipeline = self._shipped._loaded(on_download).tuned(self.settings.tuning)
            else:
                self._pipeline = Pipeline(self.settings, on_download)
        return self._pipeline


def _needs_multilingual(sentence: Sentence) -> bool:
    """An English summary may have one sentence in another language."""
    case = sentence.case
    return not case.is_english or _language_within(case.prose[sentence.position]) is not ENGLISH


def _rests_on_another_language(finding: Finding) -> bool:
    return any(_language_within(quote) is not ENGLISH for quote in finding.quotes[:1])


def _why_unreadable(sentence: Sentence) -> str:
    case = sentence.case
    own = _language_within(case.prose[sentence.position]) if case.is_english else ENGLISH
    texts = {"source": case.source.language, "summary": case.document.language, "sentence": own}
    causes = (
        f"The {name} is in {language.name}, which the checker does not know."
        for name, language in texts.items()
        if not language.is_known
    )
    return next(causes, "")


def _language_within(words: Span) -> Language:
    """In an English text, a cell such as "Hangul: 족구" is no change of language."""
    return language_of(words.text) if len(words.text.encode()) >= _SHORTEST_FOREIGN else ENGLISH
