from django.db import models
from django.db.models import Q
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.comments.models import Comment
from apps.core.models import Keyed
from apps.core.wording import counted
from apps.corpus.models import Summary
from apps.exchange.models import Import
from apps.scoring.models import Run


class Kind(models.TextChoices):
    MENTION = "mention"
    REPLY = "reply"
    ASSIGNMENT = "assignment"
    RUN = "run"
    IMPORT = "import"


class Notification(Keyed):
    """It points to its subject and copies no text, so it goes when that is deleted."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notifications")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    summary = models.ForeignKey(Summary, models.CASCADE, null=True, related_name="+")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    task = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
    #: How many summaries were assigned, or how many items of a run or an import were not done.
    count = models.PositiveIntegerField(default=0)
    is_read = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["user"], condition=Q(is_read=False), name="unread_by_user")]

    def __str__(self) -> str:
        """What happened, with no title, name of a file or comment. Mail says no more than this."""
        match self.kind:
            case Kind.MENTION:
                return f"{self.actor} mentioned you"
            case Kind.REPLY:
                return f"{self.actor} replied to a thread that you are in"
            case Kind.ASSIGNMENT:
                return f"{self.actor} assigned you {counted(self.count, 'summary', 'summaries')}"
        return f"Your {self.kind} has {'ended with work undone' if self.count else 'finished'}"

    def get_absolute_url(self) -> str:
        return reverse("open-notification", args=[self.key])

    @property
    def subject(self) -> Summary | Run | Import | None:
        return self.summary or self.run or self.task

    @property
    def destination(self) -> str:
        if target := (self.comment.thread if self.comment else self.subject):
            return target.get_absolute_url()
        return reverse("my-work", args=[self.project.key])
