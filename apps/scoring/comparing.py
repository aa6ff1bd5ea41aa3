"""The job that finds what summaries leave out. It runs behind their verdicts."""

import time
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, cast

from django.db.models import F

from apps.accounts.models import Project
from apps.corpus import state
from apps.corpus.models import Revision, Summary
from apps.jobs import queue, retries
from apps.jobs.kinds import Kind, kind
from apps.jobs.leases import Lease
from apps.jobs.models import Job, Lane, Priority
from apps.scoring import loading, measuring, replies, verdicts
from apps.scoring.ledger import ProjectLedger
from apps.scoring.models import CheckerChoice, Configuration
from faithreview.engine.diff.coverage import Omission
from faithreview.engine.errors import InputError, ModelUnavailableError
from faithreview.engine.metrics.diff import Diff
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document

_SUGGESTIONS_KEPT = 50
_SECONDS_BETWEEN_LOOKS = 0.5


def compare_when_idle(project: Project, revisions: Iterable[Revision]) -> None:
    """An LLM is paid only for the summaries that someone opens."""
    ids = [revision.pk for revision in revisions]
    if ids and not CheckerChoice.of(project).llm:
        queue.enqueue(compare, [ids], project=project, group="compare", priority=Priority.IDLE)


def compare_kind(choice: CheckerChoice) -> Kind:
    return compare_by_llm if choice.llm else compare


def _compare(lease: Lease) -> None:
    """The job's subject names the other text. With none, it is the one that the verdicts used."""
    job = lease.job
    project = Project.objects.get(jobs=job)
    choice = CheckerChoice.of(project)
    # After a change of checker, whoever opens the summary asks the new one.
    if compare_kind(choice).name == job.kind:
        comparer = _Comparer(choice, lease)
        for revision in measuring.with_texts(job.items):
            # A campaign may ask about a revision that has been fixed since, but nobody else does.
            if not job.subject and revision.number < revision.summary.revision_number:
                continue
            try:
                comparer.compare(revision, job.subject or revision.against)
            except ModelUnavailableError as error:
                # Fail instead of waiting, or a raised budget would go on omissions before checks.
                raise InputError(str(error)) from error
    with lease.finishing():
        replies.forget_used(project, job.group)


class _Comparer:
    def __init__(self, choice: CheckerChoice, lease: Lease) -> None:
        self._choice, self._lease = choice, lease
        self._ledger = ProjectLedger(choice.project, lease.job)
        self._next_look = 0.0

    def compare(self, revision: Revision, against: str) -> None:
        identity = self._choice.diff_identity(against)
        is_context = against == revision.against
        if revision.comparisons.filter(against=against, identity=identity).exists() or (
            is_context and revision.is_unchecked
        ):
            return
        configuration = None if is_context else self._check(revision, against)
        stored = verdicts.verdicts_by_sentence(revision, configuration)
        findings = [
            verdicts.finding_of(stored.get(each.sentence_id), each)
            for each in revision.placements.all()
        ]
        diff = cast(Diff, loading.load(self._choice.diff_spec(against), self._lease, self._ledger))
        case = measuring.case_of(revision, against)
        coverage = diff.coverage(case, findings, self._on_progress)
        missed = coverage.omissions[:_SUGGESTIONS_KEPT]
        fields = {
            "identity": identity,
            "configuration": configuration,
            "suggestions": [_suggestion(case.source, each) for each in missed],
            "recall": coverage.recall,
        }
        with self._lease.writing(), state.changing_all([revision.summary_id]) as still_there:
            if still_there:
                revision.comparisons.update_or_create(against=against, defaults=fields)

    def _check(self, revision: Revision, against: str) -> Configuration:
        """These verdicts are stored like any others, but never become the current ones."""
        checker = loading.load(self._choice.spec(against), self._lease, self._ledger)
        results = measuring.measure(self._choice.project, checker, [revision], self._lease)
        with self._lease.writing():
            results.save()
        if cause := results.stop or results.errors.get(revision.pk):
            raise InputError(str(cause))
        return results.configuration

    def _on_progress(self) -> None:
        """The model lane does one job at a time, so a summary pasted now would wait for this."""
        self._lease.beat()
        if self._lease.job.lane == Lane.MODEL and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            retries.give_way(self._lease)


def _suggestion(other: Document, missed: Omission) -> dict[str, Any]:
    return {
        "passage": asdict(other.cite(missed.passage)),
        "importance": round(missed.importance, 4),
        "wording": canonical(missed.as_sentence),
    }


def _tell_open_pages(job: Job) -> None:
    summaries = Summary.objects.filter(revisions__in=job.items)
    summaries.update(version=F("version") + 1)


compare = kind("compare", Lane.MODEL, on_failure=_tell_open_pages)(_compare)
compare_by_llm = kind("compare_by_llm", Lane.WAITING, on_failure=_tell_open_pages)(_compare)
