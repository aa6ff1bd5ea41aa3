"""An LLM's second opinion on the sentences of which the local checker is unsure."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain

from django.db.models import QuerySet

from apps.accounts.models import Project
from apps.corpus import state
from apps.corpus.models import Revision, Sentence
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import JobState, Lane
from apps.scoring import comparing, measuring, replies, verdicts
from apps.scoring.ledger import ProjectLedger
from apps.scoring.models import CheckerChoice, Verdict
from apps.scoring.specs import MetricSpec
from faithreview.engine.checker.settings import unsure_range
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.metrics.base import Metric
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.text.canonical import canonical


def wanted_for(choice: CheckerChoice, revisions: Sequence[Revision]) -> list[Revision]:
    """Return the revisions that have a sentence to ask about."""
    unsure = _unsure(choice, [each.pk for each in revisions])
    summary_ids = set(unsure.values_list("sentence__summary", flat=True))
    return [each for each in revisions if each.summary_id in summary_ids]


def unanswered(choice: CheckerChoice) -> QuerySet[Verdict]:
    """The local verdicts that stand only because the LLM gave no answer."""
    return _unsure(choice).exclude(opinion_failure="")


@kind("second_opinion", Lane.WAITING)
def second_opinion(lease: Lease) -> None:
    project = Project.objects.get(jobs=lease.job)
    choice, revisions = CheckerChoice.of(project), list(measuring.with_texts(lease.job.items))
    ledger = ProjectLedger(project, lease.job)
    try:
        for against, alike in measuring.by_other_text(wanted_for(choice, revisions)):
            spec = MetricSpec.for_checker(against, llm=choice.second_opinion, fast=False)
            _consult(spec.build(ledger), choice, alike, lease)
    except ModelUnavailableError as error:
        with lease.writing():
            _give_up(choice, revisions, str(error))
    with lease.finishing():
        comparing.compare_when_idle(project, revisions)
        replies.forget_used(project, lease.job.group)


def _consult(llm: Metric, choice: CheckerChoice, revisions: list[Revision], lease: Lease) -> None:
    try:
        _ask_and_store(llm, choice, revisions, lease)
    except ModelUnavailableError:
        # After a stop, retry one by one: stored replies may be enough for some summaries.
        for revision in revisions:
            with suppress(ModelUnavailableError):
                _ask_and_store(llm, choice, [revision], lease)
        raise


def _ask_and_store(
    llm: Metric, choice: CheckerChoice, revisions: list[Revision], lease: Lease
) -> None:
    results = measuring.Results(measuring.configuration_of(choice.project, llm), revisions)
    opinions = results.configuration.verdicts
    unsure = _unsure(choice, [each.pk for each in revisions]).values_list("sentence", flat=True)
    unasked = set(unsure.exclude(sentence__in=opinions.values("sentence")))
    found = measuring.findings_on(llm, revisions, unasked.__contains__, lease)
    results.add_verdicts(found)
    summary_ids = [revision.summary_id for revision in revisions]
    with lease.writing():
        results.save()
        # `unsure` is read again, under the lock: someone may have judged or signed meanwhile.
        verdicts.make_current(
            choice.project, opinions.filter(sentence__in=unsure.all()), summary_ids
        )
        for placement, finding in found.items():
            if finding.failure:
                still_unsure = unsure.filter(sentence=placement.sentence_id)
                still_unsure.update(opinion_failure=canonical(finding.failure))


def _give_up(choice: CheckerChoice, revisions: Sequence[Revision], cause: str) -> None:
    """End the jobs that wait too, or each would sit through the same timeouts in its turn."""
    jobs = choice.project.jobs.filter(kind=second_opinion.name, state=JobState.WAITING)
    waiting = dict(jobs.values_list("pk", "items"))
    jobs.filter(pk__in=waiting).update(state=JobState.DONE)
    still_unsure = _unsure(choice, [*(each.pk for each in revisions), *chain(*waiting.values())])
    with state.changing_all(set(still_unsure.values_list("sentence__summary", flat=True))):
        still_unsure.update(opinion_failure=canonical(cause))


def _unsure(
    choice: CheckerChoice, revision_ids: Collection[int] | None = None
) -> QuerySet[Verdict]:
    """What a person has judged or signed off is not worth paying for."""
    if not choice.second_opinion:
        return Verdict.objects.none()
    sentences = Sentence.objects.current().filter(judgment="", summary__signed_off_at=None)
    if revision_ids is not None:
        sentences = sentences.filter(placements__revision__in=revision_ids)
    return Verdict.objects.filter(
        configuration__project=choice.project,
        configuration__metric=Fidelity.name,
        is_current=True,
        score__range=unsure_range(choice.threshold),
        sentence__in=sentences,
    )
