"""Stores what the checker found, and keeps scoring's part of each sentence's state."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.accounts.models import Project, User
from apps.corpus import state
from apps.corpus.models import Decision, Placement, Revision, Sentence, Summary
from apps.scoring.models import CheckerChoice, Comparison, Configuration, Score, Verdict
from faithreview.engine.checker.findings import ErrorType, Fault, Finding, Fix, Link, ScoredClaim
from faithreview.engine.checker.settings import unsure_range
from faithreview.engine.metrics import METRICS
from faithreview.engine.results import Status, offered
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.spans import Span

_PART = ("status", "verdict", "score", "error_type")


def of(finding: Finding, placement: Placement, configuration: Configuration) -> Verdict:
    source = getattr(placement.revision, configuration.against).document
    start = finding.sentence.start
    verdict = Verdict(
        configuration=configuration,
        sentence=placement.sentence,
        score=finding.score,
        quotes=[asdict(source.cite(quote)) for quote in finding.quotes],
        working=finding.working,
        caveat=finding.caveat,
        claims=[
            asdict(replace(claim, start=claim.start - start, end=claim.end - start))
            for claim in finding.claims
        ],
        features=dict(finding.features),
        fix=asdict(finding.fix) if finding.fix else {},
        miscitation=finding.miscitation,
        other_model=finding.model,
    )
    if fault := finding.fault:
        verdict.error_type, verdict.reason = fault.error_type, canonical(fault.reason)
        verdict.spans = [asdict(span.shifted(-start)) for span in fault.spans]
        verdict.source_spans = [asdict(span) for span in fault.source_spans]
    return verdict


def finding_of(verdict: Verdict | None, placement: Placement) -> Finding:
    """The reverse of `of`, as far as the diff needs it."""
    if verdict is None:
        return Finding(placement.span, None)
    start, fault = placement.start, None
    if verdict.error_type:
        at_fault = (spans_of(verdict.spans, start), spans_of(verdict.source_spans))
        fault = Fault(ErrorType(verdict.error_type), verdict.reason, *at_fault)
    claims = tuple(
        ScoredClaim(
            claim["text"],
            start + claim["start"],
            start + claim["end"],
            claim["score"],
            tuple(Link(**link) for link in claim["links"]),
        )
        for claim in verdict.claims
    )
    return Finding(placement.span, verdict.score, spans_of(verdict.quotes), fault, claims=claims)


def verdicts_by_sentence(
    revision: Revision, configuration: Configuration | None
) -> dict[int, Verdict]:
    """A configuration's verdicts on a revision's sentences, or else the current ones."""
    own = configuration.verdicts.all() if configuration else Verdict.objects.filter(is_current=True)
    found = own.filter(sentence__placements__revision=revision).defer("features")
    return {verdict.sentence_id: verdict for verdict in found}


def spans_of(passages: Iterable[Mapping[str, Any]], shift: int = 0) -> tuple[Span, ...]:
    return tuple(Span(each["text"], each["start"], each["end"]).shifted(shift) for each in passages)


def suggested_fix(stored: Mapping[str, Any], threshold: float) -> str | None:
    """The wording that a flag's stored `fix` suggests at this threshold."""
    return offered(Fix(**stored), threshold) if stored else None


def adopt(project: Project, configuration: Configuration, revisions: Sequence[Revision]) -> None:
    """Make a configuration's stored verdicts the current ones of these revisions' sentences."""
    own = configuration.verdicts.filter(sentence__placements__revision__in=revisions)
    if (choice := CheckerChoice.of(project)).second_opinion:
        # Else a fix to one sentence would take back the second opinions on all the others.
        opinions = Verdict.objects.filter(
            sentence=OuterRef("sentence"),
            is_current=True,
            configuration__settings__endpoint=choice.second_opinion,
        )
        own = own.exclude(Exists(opinions) & Q(score__range=unsure_range(choice.threshold)))
    make_current(project, own, [revision.summary_id for revision in revisions])


def make_current(project: Project, chosen: QuerySet[Verdict], summary_ids: Sequence[int]) -> None:
    """`chosen` is read once its summaries are locked."""
    with state.changing_all(summary_ids):
        ids = dict(chosen.values_list("pk", "sentence"))
        # What a summary leaves out was found with the verdicts that these replace.
        new = Verdict.objects.filter(pk__in=ids, is_current=False)
        outdated = new.values("sentence__placements__revision")
        Comparison.objects.filter(revision__in=outdated, configuration=None).delete()
        Verdict.objects.filter(sentence__in=ids.values()).update(is_current=False)
        Verdict.objects.filter(pk__in=ids).update(is_current=True, opinion_failure="")
        _apply_threshold(project, summary_ids)


def reapply_threshold(project: Project, summary_ids: Iterable[int]) -> None:
    with state.changing_all(summary_ids) as summaries:
        _apply_threshold(project, [summary.pk for summary in summaries])


def mark_failed(summary_ids: Iterable[int], cause: str) -> None:
    """Sentences that have a verdict from an earlier check keep it."""
    with state.changing_all(summary_ids) as summaries:
        for summary in summaries:
            summary.sentences.filter(status=Status.PENDING).update(status=Status.FAILED)
            summary.failure = cause


def mark_pending(summary_ids: Iterable[int]) -> None:
    with state.changing_all(summary_ids) as summaries:
        failed = Sentence.objects.filter(summary__in=summaries, status=Status.FAILED)
        failed.update(status=Status.PENDING)


def discard(summary: Summary, *, by: User | None) -> None:
    """Drop what any checker found: "No." claims something else once it answers a question."""
    checkers = [name for name, metric in METRICS.items() if metric.is_checker]
    with state.changing(summary):
        state.reopen(summary, by=by)
        Verdict.objects.filter(sentence__summary=summary).delete()
        Comparison.objects.filter(revision__summary=summary).delete()
        Score.objects.filter(revision__summary=summary, configuration__metric__in=checkers).delete()
        summary.sentences.update(status=Status.PENDING, verdict="", score=None, error_type="")


def _apply_threshold(project: Project, summary_ids: Iterable[int]) -> None:
    # Read under the summaries' lock, so that a threshold that has just moved is not undone.
    threshold = CheckerChoice.of(project).threshold
    current = Verdict.objects.filter(sentence__summary__in=summary_ids, is_current=True)
    for verdict in current.select_related("sentence"):
        part = dict(zip(_PART, _outcome(verdict, threshold), strict=True))
        if any(getattr(verdict.sentence, field) != value for field, value in part.items()):
            Sentence.objects.filter(pk=verdict.sentence_id).update(**part)


def _outcome(verdict: Verdict, threshold: float) -> tuple[Status, str, float | None, str]:
    if verdict.score is None:
        return Status.NO_CLAIM, "", None, ""
    if verdict.score >= threshold:
        return Status.CHECKED, Decision.BACKED, verdict.score, ""
    return Status.CHECKED, Decision.NOT_BACKED, verdict.score, verdict.error_type
