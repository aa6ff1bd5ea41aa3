"""Scoring's background work."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from django.db.models import Prefetch

from apps.accounts.models import Project
from apps.corpus.models import Placement, Revision
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import Job, JobState, Lane
from apps.jobs.pacing import write_in_chunks
from apps.scoring import checkers, verdicts
from apps.scoring.models import Configuration, Run, Verdict
from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.local import LocalChecker


def _give_up(job: Job) -> None:
    summaries = Revision.objects.filter(pk__in=job.items).values_list("summary", flat=True)
    verdicts.mark_failed(list(summaries), job.error)


@kind("check", Lane.MODEL, on_failure=_give_up)
def check(lease: Lease) -> None:
    """Give each sentence of some revisions a verdict from the project's checker."""
    project = Project.objects.get(jobs=lease.job)
    found: list[Verdict] = []
    configurations = []
    for against, revisions in _by_comparison(lease.job.items).items():
        checker = checkers.load(project, lease)
        configurations.append(checkers.configuration_of(project, checker, against))
        found += _verdicts(revisions, checker, configurations[-1], lease)
    with lease.finishing():
        verdicts.adopt(project, found)
        for run in Run.objects.filter(key=lease.job.group.removeprefix("run:")):
            run.configurations.add(*configurations)


def _by_comparison(revision_ids: list[int]) -> dict[str, list[Revision]]:
    placements = Prefetch("placements", Placement.objects.select_related("sentence"))
    revisions = Revision.objects.filter(pk__in=revision_ids, summary__batch__deleted_at=None)
    grouped = defaultdict(list)
    for revision in revisions.select_related("source", "reference").prefetch_related(placements):
        grouped[revision.against].append(revision)
    return grouped


def _verdicts(
    revisions: Sequence[Revision], checker: LocalChecker, configuration: Configuration, lease: Lease
) -> list[Verdict]:
    """Return a verdict for every sentence, asking the checker only for those not stored yet."""
    stored = configuration.verdicts.filter(sentence__placements__revision__in=revisions)
    found = {verdict.sentence_id: verdict for verdict in stored.select_related("sentence")}
    gaps = {
        revision: unchecked
        for revision in revisions
        if (unchecked := [p for p in revision.placements.all() if p.sentence_id not in found])
    }
    cases = [_case(revision, unchecked) for revision, unchecked in gaps.items()]
    for unchecked, findings in zip(gaps.values(), checker.check(cases, lease.beat), strict=True):
        for placement, finding in zip(unchecked, findings, strict=True):
            found[placement.sentence_id] = verdicts.of(finding, placement.sentence, configuration)
    return list(found.values())


def _case(revision: Revision, wanted: Sequence[Placement]) -> Case:
    return Case(
        source=revision.context.document,
        summary=revision.text,
        sentences=tuple(placement.span for placement in revision.placements.all()),
        wanted=tuple(placement.position for placement in wanted),
        claims=frozenset(placement.position for placement in wanted if placement.sentence.is_claim),
    )


@kind("apply_threshold", Lane.WAITING)
def apply_threshold(lease: Lease) -> None:
    """Turn the stored scores into verdicts again. No model runs."""
    project = Project.objects.get(pk=lease.job.items[0])
    reapply = partial(verdicts.reapply_threshold, project)
    write_in_chunks(lease, "Applying the new threshold", project.summaries.all(), reapply)
    lease.end(JobState.DONE)
