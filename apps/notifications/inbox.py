"""The one door to notifications."""

from collections.abc import Sequence
from itertools import groupby

from django.db.models import Q, QuerySet

from apps.accounts.access import admit, projects_of
from apps.accounts.models import Role, User
from apps.corpus.access import concealed, record_seen
from apps.notifications.models import Notification


def inbox_of(user: User) -> QuerySet[Notification]:
    """Without those of a project that they have left, or a summary that they must judge first."""
    visible = Q(pk__in=[])
    for project in projects_of(user).filter(pk__in=user.notifications.values("project")):
        if admit(user, project, Role.ANNOTATOR).may_view:
            visible |= Q(project=project) & ~concealed(project, "summary")
    living = Q(
        summary__batch__deleted_at=None, run__batch__deleted_at=None, task__batch__deleted_at=None
    )
    return user.notifications.filter(visible, living).exclude(comment__text="")


def for_showing(notifications: QuerySet[Notification]) -> QuerySet[Notification]:
    related = ("project", "actor", "summary", "comment__thread__summary", "run", "task__batch")
    return notifications.select_related(*related)


def record_shown(user: User, notifications: Sequence[Notification]) -> None:
    """A comment may give a verdict away, so reading one here counts as seeing its summary."""
    for project, own in groupby(notifications, key=lambda each: each.project):
        ids = [each.summary_id for each in own if each.summary_id]
        record_seen(admit(user, project, Role.VIEWER), ids)


def mark_read(notifications: QuerySet[Notification]) -> None:
    notifications.filter(is_read=False).update(is_read=True)


def set_wants_mail(user: User, wanted: bool) -> None:
    user.wants_mail = wanted
    user.save(update_fields=["wants_mail"])
