"""Jobs that were given up. Those that failed alike are shown and retried together."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max

from apps.accounts import audit
from apps.accounts.models import User
from apps.jobs import queue
from apps.jobs.models import Job, JobQuerySet, JobState

_ALIKE = ("project", "kind", "error")
_SHOWN = 50


@dataclass(frozen=True)
class Failure:
    #: The newest of them.
    job: Job
    count: int

    @property
    def work(self) -> str:
        return self.job.kind.replace("_", " ")


def failed_jobs() -> JobQuerySet:
    return Job.objects.filter(state=JobState.FAILED, project__deleted_at=None)


def latest() -> list[Failure]:
    groups = failed_jobs().values(*_ALIKE).annotate(newest=Max("pk"), count=Count("pk"))
    counts = {each["newest"]: each["count"] for each in groups.order_by("-newest")[:_SHOWN]}
    jobs = Job.objects.filter(pk__in=counts).select_related("project").order_by("-pk")
    return [Failure(job, counts[job.pk]) for job in jobs]


@transaction.atomic
def retry_alike(job: Job, *, by: User) -> int:
    """Return how many jobs get a fresh start."""
    count = queue.retry(failed_jobs().filter(**{name: getattr(job, name) for name in _ALIKE}))
    if count:
        audit.record(job.project, "jobs.retried", by=by, target=job.project or by, kind=job.kind)
    return count
