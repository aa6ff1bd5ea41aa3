"""The one door to summaries."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.corpus.models import Batch, Summary, SummaryQuerySet


def summary_for(user: User, key: str) -> Summary:
    """Return a summary for desk work. An annotator cannot even learn that it exists."""
    summary = get_object_or_404(Summary.objects.select_related("project"), key=key)
    if not admit(user, summary.project, Role.ANNOTATOR).may_edit:
        raise Http404
    return summary


def summaries_of(project: Project) -> SummaryQuerySet:
    """Leaves out the batches that are being erased, at no cost to the query when there are none."""
    deleted = list(project.batches.exclude(deleted_at=None))
    return project.summaries.exclude(batch__in=deleted)


def batches_of(project: Project) -> QuerySet[Batch]:
    return project.batches.filter(deleted_at=None).order_by("-pk")
