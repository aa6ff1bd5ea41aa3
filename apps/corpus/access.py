"""The one door to summaries."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.corpus.models import Batch, Origin, Summary, SummaryQuerySet

#: Each gives queries for the ids of summaries that someone may not see yet. Higher apps add to it.
CONCEALERS: list[Callable[[Project, User], list[QuerySet[Any, Any]]]] = []

_OFF_THE_DESK = Q(deleted_at__isnull=False) | Q(origin=Origin.PRACTICE)


def summary_for(user: User, key: str) -> Summary:
    """Return a summary for desk work. An annotator cannot even learn that it exists."""
    summary = get_object_or_404(Summary.objects.select_related("project"), key=key)
    if not admit(user, summary.project, Role.ANNOTATOR).may_edit:
        raise Http404
    if (hidden := concealed(summary.project)) and Summary.objects.filter(hidden, key=key).exists():
        raise PermissionDenied("You still owe this summary to a campaign. Judge it there first.")
    return summary


def summaries_of(project: Project) -> SummaryQuerySet:
    """The summaries that the project's viewer may see."""
    summaries, hidden = all_summaries_of(project), concealed(project)
    return summaries.exclude(hidden) if hidden else summaries


def all_summaries_of(project: Project) -> SummaryQuerySet:
    """Leaves out practice and what is being erased, at no cost to the query when there is none."""
    off = list(project.batches.filter(_OFF_THE_DESK).values_list("pk", flat=True))
    return project.summaries.exclude(batch__in=off) if off else project.summaries.all()


def concealed(project: Project, summary_field: str = "pk") -> Q:
    """Matches the rows whose summary the viewer may not see. It is empty when there are none."""
    viewer = project.viewer
    queries = [ids for find in CONCEALERS for ids in find(project, viewer)] if viewer else []
    return Q(*((f"{summary_field}__in", ids) for ids in queries), _connector=Q.OR)


def count_concealed(project: Project) -> int:
    hidden = concealed(project)
    return all_summaries_of(project).filter(hidden).count() if hidden else 0


def batches_of(project: Project) -> QuerySet[Batch]:
    return project.batches.exclude(_OFF_THE_DESK).order_by("-pk")
