from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import Project


class Lane(models.TextChoices):
    """Lanes have their own workers, so that an import never waits for a model."""

    MODEL = "model"
    WAITING = "waiting"

    @property
    def slots(self) -> int:
        """How many jobs one worker takes at a time. One model job fills every core."""
        return 1 if self is Lane.MODEL else 2


class Priority(models.IntegerChoices):
    #: Someone is looking at the page that waits for it.
    URGENT = 0
    #: Short work that should not sit behind a long run.
    SOON = 5
    NORMAL = 10
    #: Someone has the page open and can work without it, so no check waits for it.
    WANTED = 15
    #: Done ahead of need, while nothing else waits.
    IDLE = 20


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=[JobState.WAITING, JobState.RUNNING])

    def running(self) -> "JobQuerySet":
        return self.filter(state=JobState.RUNNING)

    def unannounced(self) -> "JobQuerySet":
        ended = [JobState.DONE, JobState.FAILED, JobState.CANCELLED]
        return self.filter(is_announced=False, state__in=ended)

    def due(self, lane: str) -> "JobQuerySet":
        """The jobs that could start now, best first."""
        waiting = self.filter(state=JobState.WAITING, lane=lane, available_at__lte=timezone.now())
        return waiting.order_by("priority", "pk")


class Job(models.Model):
    #: None for work that must outlive its project.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    #: Jobs that are followed, cancelled and retried together share a group.
    group = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=64)
    lane = models.CharField(max_length=16, choices=Lane.choices)
    priority = models.PositiveSmallIntegerField(choices=Priority.choices)
    #: The ids of what to work on. When a job with several fails, each gets a job of its own.
    items = models.JSONField()
    #: What else the kind needs to know, such as which metric to apply.
    subject = models.CharField(max_length=300, blank=True)
    size = models.PositiveIntegerField()

    state = models.CharField(max_length=16, choices=JobState.choices, default=JobState.WAITING)
    #: Since the job last got further than ever before.
    attempts = models.PositiveSmallIntegerField(default=0)
    #: The least work that any attempt has had left, in the units of its steps.
    least_left = models.PositiveBigIntegerField(null=True)
    available_at = models.DateTimeField(default=timezone.now)
    #: What the job waits for, such as a model that cannot be downloaded.
    blocked_reason = models.TextField(blank=True)
    #: The `PostponedError.cause` of that.
    blocked_cause = models.CharField(max_length=32, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: Whether `endings.group_ended` has been sent since it last ended.
    is_announced = models.BooleanField(default=False)

    token = models.UUIDField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    leased_until = models.DateTimeField(null=True)
    progressed_at = models.DateTimeField(null=True)
    #: What a running job is at, as the fields of a `Step`.
    step = models.JSONField(default=dict)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["state", "lane", "priority", "id"], name="job_queue"),
            models.Index(fields=["project", "state"], name="job_by_project"),
            models.Index(
                fields=["group"], condition=Q(is_announced=False), name="unannounced_jobs"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(state=JobState.RUNNING, token__isnull=False, leased_until__isnull=False)
                | (~Q(state=JobState.RUNNING) & Q(token=None)),
                name="only_running_jobs_are_leased",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Worker(models.Model):
    """A worker's sign of life."""

    name = models.CharField(max_length=300, unique=True)
    lane = models.CharField(max_length=16, choices=Lane.choices)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
