"""The one way that every sentence goes: claims, evidence, entailment and rules, score, reason."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

from faithreview.engine.checker import citations, fixes
from faithreview.engine.checker.cascade import entail, stages_for
from faithreview.engine.checker.claims import Sentence, split
from faithreview.engine.checker.explanation import claims_nothing, explain
from faithreview.engine.checker.findings import Finding
from faithreview.engine.checker.retriever import Encoder, Query, Retriever
from faithreview.engine.checker.rules import MULTILINGUAL_RULES, RULES
from faithreview.engine.checker.scoring import Analysis, Scorer, worst_of
from faithreview.engine.checker.settings import (
    ADAPTERS,
    DEFAULT_THRESHOLD,
    SECOND_MODEL,
    CheckerSettings,
    Tuning,
)
from faithreview.engine.checker.splitting import parts_of
from faithreview.engine.models import hardware
from faithreview.engine.models.adapter import unpacked
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.entailment import EntailmentModel
from faithreview.engine.models.hardware import Hardware
from faithreview.engine.models.hub import Checkpoint, fetch

_SENTENCES_AT_ONCE = 256
# The claims of a sentence that scores higher than this share its score, and are not read apart.
_SURE = 0.8
# The English and the multilingual pipeline both ask the large model, and hold one copy of it.
_large: WeakValueDictionary[Hardware, EntailmentModel] = WeakValueDictionary()


class Pipeline:
    def __init__(self, settings: CheckerSettings, on_download: OnDownload | None = None) -> None:
        machine = hardware.best()
        self._settings, self._scorer = settings, Scorer.shipped(settings)
        names = dict.fromkeys(stage.model for stage in stages_for(settings))
        checkpoints = {name: fetch(name, on_download) for name in (*names, settings.search_model)}
        self.revision = checkpoints[settings.model].revision
        adapters = ADAPTERS if settings.calibrated else {}
        self._models = {
            name: _model(checkpoints[name], machine, adapters.get(name)) for name in names
        }
        self.retriever = Retriever(_encoder(checkpoints[settings.search_model], machine))

    def tuned(self, tuning: Tuning) -> Self:
        """Return a team's own pipeline. It shares every model that the team has not trained."""
        own = copy(self)
        own._scorer = Scorer(tuning.bias, tuning.weights)
        if tuning.adapter:
            name = self._settings.model
            with unpacked(tuning.adapter) as folder:
                model = EntailmentModel(fetch(name), hardware.best(), adapter=folder, keep=False)
            own._models = self._models | {name: model}
        return own

    def check(self, sentences: Sequence[Sentence], on_progress: OnProgress) -> Iterator[Finding]:
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            some = sentences[start : start + _SENTENCES_AT_ONCE]
            analysed = self._analyse_sentences(some, on_progress)
            for sentence, pieces in zip(some, analysed, strict=True):
                yield self._finding(sentence, pieces, on_progress)

    def analyse(
        self, queries: Sequence[Query], on_progress: OnProgress, *, fast: bool = False
    ) -> list[Analysis]:
        settings = replace(self._settings, fast=True) if fast else self._settings
        scorer = self._scorer if settings == self._settings else Scorer.shipped(settings)
        evidence = list(self.retriever.retrieve(queries, on_progress))
        entailments = entail(evidence, stages_for(settings), self._models, on_progress)
        rules = MULTILINGUAL_RULES if settings.is_multilingual else RULES
        return [
            Analysis(found, entailment, {r.id: h for r in rules if (h := r.apply(found))}, scorer)
            for found, entailment in zip(evidence, entailments, strict=True)
        ]

    def _analyse_sentences(
        self, sentences: Sequence[Sentence], on_progress: OnProgress, *, fast: bool = False
    ) -> list[list[Analysis]]:
        """All but the very longest sentences are one piece."""
        queries = [[Query(claim, s.case.source) for claim in split(s)] for s in sentences]
        flat = iter(self.analyse([q for each in queries for q in each], on_progress, fast=fast))
        return [list(islice(flat, len(each))) for each in queries]

    def _finding(
        self, sentence: Sentence, pieces: list[Analysis], on_progress: OnProgress
    ) -> Finding:
        worst = worst_of(pieces)
        if claims_nothing(sentence, worst):
            return Finding(sentence.span, score=None)
        parts = parts_of(worst.evidence.claim) if worst.score < _SURE else []
        queries = [Query(part, sentence.case.source) for part in parts if len(parts) > 1]
        apart = self.analyse(queries, on_progress, fast=True)
        if worst.score >= DEFAULT_THRESHOLD:
            finding = explain(sentence, pieces, apart)
            return replace(finding, miscitation=self._miscitation(sentence, worst, on_progress))
        return explain(sentence, pieces, apart, self._suggestion(sentence, worst, on_progress))

    def _suggestion(
        self, sentence: Sentence, analysis: Analysis, on_progress: OnProgress
    ) -> fixes.Suggestion | None:
        """Rank the edits by a first reading, and check the best as if a person had typed it."""
        edited = fixes.candidates(sentence, analysis)
        ranked = self._analyse_sentences(list(edited.values()), on_progress, fast=True)
        scores = {edit: worst_of(each).score for edit, each in zip(edited, ranked, strict=True)}
        if (best := max(scores, key=scores.__getitem__, default=None)) is None:
            return None
        [pieces] = self._analyse_sentences([edited[best]], on_progress)
        return fixes.Suggestion.if_backed(best, edited[best], worst_of(pieces).score)

    def _miscitation(self, sentence: Sentence, analysis: Analysis, on_progress: OnProgress) -> str:
        if not (doubted := citations.doubted(sentence, analysis)):
            return ""
        query = Query(analysis.evidence.claim, sentence.case.source, doubted.cited_offsets)
        [within] = self.analyse([query], on_progress)
        return doubted.note if within.score < DEFAULT_THRESHOLD else ""


def _model(checkpoint: Checkpoint, machine: Hardware, adapter: Path | None) -> EntailmentModel:
    if adapter != ADAPTERS[SECOND_MODEL]:
        return EntailmentModel(checkpoint, machine, adapter=adapter)
    return _large.get(machine) or _large.setdefault(
        machine, EntailmentModel(checkpoint, machine, adapter=adapter)
    )


def _encoder(checkpoint: Checkpoint, machine: Hardware) -> Encoder:
    if hardware.has_onnx():
        from faithreview.engine.models.onnx.networks import OnnxEmbedder

        return OnnxEmbedder(checkpoint, machine)

    from faithreview.engine.models.embedding import Embedder
    from faithreview.engine.models.runtime import Runtime

    return Embedder(checkpoint, Runtime.on(machine))
