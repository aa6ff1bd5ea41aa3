import re
from copy import copy
from dataclasses import replace

from faithreview.engine.checker.findings import ErrorType, Fault, Finding, Fix, Link, ScoredClaim
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.scoring import Scorer
from faithreview.engine.diff.coverage import Coverage, Omission
from faithreview.engine.metrics.diff import Diff
from faithreview.engine.text.framing import claims_nothing, is_topic_heading
from faithreview.engine.text.sentences import prose_of, sentences_of
from faithreview.engine.text.spans import Span


class WordChecker:
    """Flags a sentence that has a word which its source lacks.

    It stands in for the models, which these tests are not about, and fails on demand. A sentence
    has a claim on each side of ", and", and a wrong figure is fixed with the quote's first. A
    sentence of the source is left out if the summary lacks most of its words, and a longer one
    matters more. A project's own weights apply to its features.
    """

    revision = "0123456789"
    tuning = None

    def __init__(self):
        self.asked = []
        self.before_check = self.before_load = self.before_search = lambda _: None

    def stand_in(self, replace_attribute):
        by_llm = Diff.coverage
        replace_attribute(LocalChecker, "shared", self._with_settings)
        replace_attribute(
            Diff, "coverage", lambda diff, *rest: (by_llm if diff.llm else self._cover)(diff, *rest)
        )

    def _with_settings(self, settings):
        if not settings.tuning:
            return self
        tuned = copy(self)
        tuned.tuning = settings.tuning
        return tuned

    def _cover(self, diff, case, findings, on_progress):
        self.before_search(case)
        on_progress()
        sentences, found = sentences_of(case.source), []
        for sentence in sentences:
            said = case.source.prose.of(sentence).text
            words = re.findall(r"\w+", said.lower())
            lacking = sum(word not in case.summary.lower() for word in words)
            if len(words) > 2 and 2 * lacking > len(words):
                found.append(Omission(sentence, 1 - 1 / len(words), said, 0))
        found.sort(key=lambda each: -each.importance)
        return Coverage(1 - len(found) / len(sentences), found)

    def load(self, on_download):
        if on_download:
            self.before_load(on_download)

    def check(self, cases, on_progress):
        self.before_check(cases)
        on_progress()
        return [[self._find(case, at) for at in case.positions] for case in cases]

    def _find(self, case, position):
        sentence, said = case.sentences[position], case.prose[position]
        self.asked.append(sentence.text)
        is_label = sentence.text.endswith(":") or any(
            rule(sentence, case.document) for rule in (claims_nothing, is_topic_heading)
        )
        if is_label and position not in case.claims:
            return Finding(sentence, None)
        words = [
            Span(word[0], *word.span()).shifted(said.start)
            for word in re.finditer(r"\w+", said.text.replace(", and ", " " * 6))
        ]
        source = case.source.prose.text.lower()
        missing = [word for word in words if word.text.lower() not in source]
        quote = max(
            prose_of(case.source),
            key=lambda passage: sum(word.text in passage.text for word in words),
        )
        fault = Fault(
            ErrorType.NOT_IN_SOURCE, "The source lacks this.", tuple(missing[:1] or words[:1])
        )
        features = {"missing_words": len(missing), "entailment": _entailment(missing)}
        own = self.tuning and Scorer(self.tuning.bias, self.tuning.weights)
        score = own.score(features) if own else _score(missing)
        found = Finding(sentence, score, (quote,), fault).in_originals(case)
        return replace(
            found,
            claims=tuple(_claims(found, [case.document.prose.back(word) for word in missing])),
            features=features,
            fix=_fix(found),
            miscitation=_miscitation(found, case.source),
        )


def _score(missing):
    return 0.1 / len(missing) if missing else 0.9


def _entailment(missing):
    """Such that the shipped weights give the same verdict as `_score`."""
    return -2.5 * min(len(missing), 3) if missing else 6


def _claims(found, missing):
    for part in re.finditer(r"(?:^|, and )(.+?)(?=, and |$)", found.sentence.text, re.DOTALL):
        claim = Span(part[1], *part.span(1)).shifted(found.sentence.start)
        lacking = [word for word in missing if word.overlaps(claim)]
        likeness = 0.7 if 2 * len(lacking) < len(claim.text.split()) else 0.2
        links = tuple(Link(quote.text, quote.start, quote.end, likeness) for quote in found.quotes)
        yield ScoredClaim(claim.text, claim.start, claim.end, _score(lacking), links)


def _fix(found):
    wrong = found.fault.spans[0].text
    right = re.search(r"\d+", " ".join(quote.text for quote in found.quotes))
    if not (wrong.isdigit() and right):
        return None
    return Fix(found.sentence.text.replace(wrong, right[0]), 0.8)


def _miscitation(found, source):
    if not (source.parts and (cited := re.search(r"\[(\d)\]", found.sentence.text))):
        return ""
    backing = sum(part.start <= found.quotes[0].start for part in source.parts)
    return "" if backing == int(cited[1]) else f"It cites {cited[0]}, but [{backing}] backs it."
