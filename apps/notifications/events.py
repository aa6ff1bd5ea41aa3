"""Decides who hears of what."""

from collections.abc import Iterable
from typing import Any

from apps.accounts.access import role_in
from apps.accounts.models import Project, Role, User
from apps.comments.models import Comment
from apps.core import mail
from apps.corpus.models import Summary
from apps.exchange.models import Import
from apps.jobs.progress import progress_of
from apps.notifications import tasks
from apps.notifications.models import Kind, Notification
from apps.scoring.models import Run


def on_comment(comment: Comment, mentioned: set[User], **_: Any) -> None:
    summary = comment.thread.summary
    writers = {each.author for each in comment.thread.comments.select_related("author")}
    for kind, people in ((Kind.MENTION, mentioned), (Kind.REPLY, writers - mentioned)):
        _notify(
            summary.project, people, kind, actor=comment.author, summary=summary, comment=comment
        )


def on_assignment(
    project: Project, assignee: User, by: User, count: int, summary: Summary | None, **_: Any
) -> None:
    _notify(project, [assignee], Kind.ASSIGNMENT, actor=by, summary=summary, count=count)


def on_run(run: Run, **_: Any) -> None:
    """Whoever cancels a run knows that it has ended."""
    progress = progress_of(run.job_group)
    if run.created_by and run.project.is_team and (run.stop_cause or not progress.cancelled):
        undone = progress.failed + progress.cancelled
        _notify(run.project, [run.created_by], Kind.RUN, run=run, count=undone)


def on_import(task: Import, **_: Any) -> None:
    batch, progress = task.batch, progress_of(task.batch.job_group)
    if batch.created_by and batch.project.is_team and not progress.cancelled:
        undone = task.rejected + progress.failed
        _notify(batch.project, [batch.created_by], Kind.IMPORT, task=task, count=undone)


def _notify(project: Project, people: Iterable[User], kind: Kind, **about: Any) -> None:
    for user in people:
        role = role_in(project, user)
        if user != about.get("actor") and user.is_active and role and role.covers(Role.VIEWER):
            made = Notification.objects.create(user=user, project=project, kind=kind, **about)
            if user.wants_mail and mail.is_set_up():
                tasks.queue_mail(tasks.mail_notification, made.pk)
