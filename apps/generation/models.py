from django.db import models
from django.db.models import Q
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.models import Batch, Source


class SourceRow(Keyed):
    """A source that was imported alone, with all that its summaries will be given."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="source_rows", db_index=False)
    #: None from when its batch is gone until it is erased in its turn.
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="source_rows")
    source = models.ForeignKey(Source, models.RESTRICT, related_name="+")
    reference = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="+")
    external_id = models.TextField()
    title = models.TextField()
    question = models.TextField(blank=True)
    own_columns = models.JSONField(default=dict)
    #: A hash of its id, source, reference and question.
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "fingerprint"], name="no_duplicate_source_row"
            )
        ]

    def __str__(self) -> str:
        return self.title


class System(Keyed):
    """What writes the summaries that bear its name. It never changes, so that they compare."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="systems", db_index=False)
    #: Holds all that it has written. Deleting that deletes the system.
    batch = models.OneToOneField(Batch, models.CASCADE, related_name="system")
    name = models.TextField()
    #: The name of a configured LLM, or "" for a local summariser.
    llm = models.TextField(blank=True)
    #: As litellm or the hub names it.
    model = models.TextField()
    #: A local model's commit on the hub, from when it is first loaded.
    revision = models.TextField(blank=True)
    prompt = models.TextField(blank=True)
    temperature = models.FloatField(default=0)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="system_name_is_unique"),
            models.CheckConstraint(
                condition=~Q(llm="") | Q(temperature=0), name="only_an_llm_has_a_temperature"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("generation", args=[self.project.key], fragment=self.key)

    @property
    def choices(self) -> dict[str, object]:
        """What its maker chose, as the form and the API name it."""
        return {
            "system": self.name,
            "model": self.llm or self.model,
            "prompt": self.prompt,
            "temperature": self.temperature,
        }
