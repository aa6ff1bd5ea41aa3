"""Access to summaries: what is hidden from whom, and who has been shown what."""

from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from apps.accounts.access import admit, require_role, viewer_of
from apps.accounts.models import Project, Role, User
from apps.core.bundling import bundled
from apps.corpus.models import Batch, Origin, Summary, SummaryQuerySet

#: Each gives queries for the ids of summaries that someone may not see yet. Higher apps add to it.
HIDING_RULES: list[Callable[[Project, User], list[QuerySet[Any, Any]]]] = []
#: Each is told of the summaries that someone is about to be shown. Higher apps add to it.
ON_SHOWING: list[Callable[[User, QuerySet[Summary]], None]] = []

_RECORDED_AT_A_TIME = 500

_OFF_THE_DESK = Q(deleted_at__isnull=False) | Q(origin=Origin.PRACTICE)


def summary_for(user: User, key: str, needs: Role = Role.EDITOR) -> Summary:
    """An annotator cannot even learn that the summary exists."""
    living = Summary.objects.filter(batch__deleted_at=None).select_related("project")
    summary = get_object_or_404(living, key=key)
    if not admit(user, summary.project, Role.ANNOTATOR).may_view:
        raise Http404
    require_role(summary.project, needs)
    if (hidden := concealed(summary.project)) and Summary.objects.filter(hidden, key=key).exists():
        raise PermissionDenied("You have yet to judge this summary in a campaign. Do that first.")
    record_seen(summary.project, [summary.pk])
    return summary


def record_seen(project: Project, summaries: Iterable[int | str], field: str = "pk") -> None:
    """Call it before a reply or a file shows the viewer anything that was found of these summaries.

    They are named by `field`. What the viewer says of them from then on is not blind.
    """
    if viewer := viewer_of(project):
        for some in bundled(dict.fromkeys(summaries), lambda _: 1, _RECORDED_AT_A_TIME):
            for record in ON_SHOWING:
                record(viewer, project.summaries.filter((f"{field}__in", some)))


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
    viewer = viewer_of(project)
    queries = [ids for find in HIDING_RULES for ids in find(project, viewer)] if viewer else []
    return Q(*((f"{summary_field}__in", ids) for ids in queries), _connector=Q.OR)


def count_concealed(project: Project) -> int:
    hidden = concealed(project)
    return all_summaries_of(project).filter(hidden).count() if hidden else 0


def batches_of(project: Project) -> QuerySet[Batch]:
    return project.batches.exclude(_OFF_THE_DESK).order_by("-pk")
