"""Handing summaries to an editor."""

from datetime import date

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal

from apps.accounts import audit, projects
from apps.accounts.access import role_in
from apps.accounts.models import Membership, Project, Role, User
from apps.core.errors import RefusedError
from apps.core.paging import id_chunks
from apps.corpus.access import summaries_of
from apps.corpus.models import State, Summary

#: Sent with `project`, `assignee`, `by` and `count`, and with `summary` if there is just one.
assigned = Signal()

_AT_A_TIME = 500


def assign(
    project: Project, summaries: QuerySet[Summary], to: User | None, due: date | None, *, by: User
) -> int:
    """With nobody to assign them to, take them back. Return how many changed."""
    due = due if to else None
    changing = summaries.exclude(state=State.SIGNED_OFF).exclude(assignee=to, due=due)
    count, last = 0, 0
    for ids in id_chunks(changing, _AT_A_TIME):
        with transaction.atomic():
            # Removing a member takes this lock too, so nothing is left with one who has gone.
            projects.lock(project)
            _require_editor(project, to)
            locked = Summary.objects.filter(pk__in=ids).select_for_update(no_key=True)
            in_order = list(locked.order_by("pk").values_list("pk", flat=True))
            some = Summary.objects.filter(pk__in=in_order)
            count += some.update(assignee=to, due=due, version=F("version") + 1)
            last = ids[-1]
    if count:
        only = Summary.objects.filter(pk=last).first() if count == 1 else None
        _announce(project, count, only, to, by)
    return count


def assign_one(summary: Summary, to: User | None, due: date | None, *, by: User) -> None:
    if summary.signed_off_at:
        raise RefusedError("This summary is signed off, so there is nothing left to assign.")
    assign(summary.project, Summary.objects.filter(pk=summary.pk), to, due, by=by)
    summary.refresh_from_db(fields=["assignee", "due", "version"])


def open_work(project: Project, user: User) -> QuerySet[Summary]:
    """What is due soonest comes first, and then what is riskiest."""
    own = summaries_of(project).filter(assignee=user).exclude(state=State.SIGNED_OFF)
    return own.order_by(F("due").asc(nulls_last=True), "-risk", "pk")


def take_back_from(member: Membership) -> None:
    own = member.project.summaries.filter(assignee=member.user)
    own.update(assignee=None, due=None, version=F("version") + 1)


def take_back_unless_editor(member: Membership) -> None:
    if not Role(member.role).covers(Role.EDITOR):
        take_back_from(member)


def _require_editor(project: Project, user: User | None) -> None:
    role = user and role_in(project, user)
    if user and not (user.is_active and role and role.covers(Role.EDITOR)):
        raise RefusedError(f"{user} is no editor of this project.")


@transaction.atomic
def _announce(
    project: Project, count: int, only: Summary | None, to: User | None, by: User
) -> None:
    if only:
        action = "summary.assigned" if to else "summary.unassigned"
    else:
        action = "project.assigned" if to else "project.unassigned"
    audit.record(project, action, by=by, target=only or project, count=count, person=to and to.key)
    if to:
        assigned.send(Summary, project=project, assignee=to, by=by, count=count, summary=only)
