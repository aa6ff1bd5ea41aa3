from django.db import models

from apps.accounts.models import User
from apps.core.models import Keyed
from apps.corpus.models import Sentence, Summary


class Thread(Keyed):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="threads")
    #: None for a thread on the whole summary.
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="+")
    resolved_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Thread {self.key}"

    def get_absolute_url(self) -> str:
        return f"{self.summary.get_absolute_url()}#thread-{self.key}"


class Comment(Keyed):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    #: Mentions stand in it as "@" and a whole address. It is empty once it is deleted.
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment {self.key}"
