"""Writing, resolving and deleting comments."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Prefetch, QuerySet
from django.dispatch import Signal
from django.shortcuts import get_object_or_404
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.comments import mentions
from apps.comments.models import Comment, Thread
from apps.core.errors import RefusedError
from apps.corpus import search
from apps.corpus.access import summary_for
from apps.corpus.models import Sentence, Summary

#: Sent with `comment`, and the set of people whom it has `mentioned`.
commented = Signal()

_RESENT_WITHIN = timedelta(minutes=1)


def thread_for(user: User, key: str, needs: Role = Role.EDITOR) -> Thread:
    """Whoever may not see a summary yet may not see what is said of it either."""
    thread = get_object_or_404(Thread.objects.select_related("summary"), key=key)
    thread.summary = summary_for(user, thread.summary.key, needs)
    return thread


def comment_for(user: User, key: str) -> Comment:
    comment = get_object_or_404(Comment.objects.select_related("thread"), key=key)
    comment.thread = thread_for(user, comment.thread.key)
    return comment


def threads_on(summary: Summary) -> QuerySet[Thread]:
    comments = Prefetch("comments", Comment.objects.select_related("author"))
    return summary.threads.select_related("sentence", "resolved_by").prefetch_related(comments)


def start(summary: Summary, sentence: Sentence | None, text: str, *, by: User) -> Thread:
    text, mentioned = mentions.resolved(summary.project, text)
    with _changing(summary):
        alike = Comment.objects.filter(thread__summary=summary, thread__sentence=sentence)
        if duplicate := _just_sent(alike, text, by):
            return duplicate.thread
        thread = summary.threads.create(sentence=sentence)
        _add(thread, text, mentioned, by)
    return thread


def reply(thread: Thread, text: str, *, by: User) -> None:
    """A reply opens a resolved thread again, or nobody would see it."""
    text, mentioned = mentions.resolved(thread.summary.project, text)
    with _changing(thread.summary, thread):
        if not _just_sent(thread.comments.all(), text, by):
            Thread.objects.filter(pk=thread.pk).update(resolved_by=None)
            _add(thread, text, mentioned, by)


def set_resolved(thread: Thread, is_resolved: bool, *, by: User) -> None:
    with _changing(thread.summary, thread):
        Thread.objects.filter(pk=thread.pk).update(resolved_by=by if is_resolved else None)


def delete(comment: Comment, *, by: User) -> None:
    if comment.author != by and not comment.thread.summary.project.may_manage:
        raise RefusedError("Only its author or an owner can delete a comment.")
    erase(comment)


def erase(comment: Comment) -> None:
    """Its place stays for as long as the thread has other words."""
    thread = comment.thread
    with _changing(thread.summary):
        Comment.objects.filter(pk=comment.pk).update(text="")
        search.renew_comment(thread.summary_id, comment.key, "")
        if not thread.comments.exclude(text="").exists():
            Thread.objects.filter(pk=thread.pk).delete()


def _add(thread: Thread, text: str, mentioned: set[User], by: User) -> None:
    comment = thread.comments.create(author=by, text=text)
    search.renew_comment(thread.summary_id, comment.key, text)
    commented.send(Comment, comment=comment, mentioned=mentioned)


def _just_sent(comments: QuerySet[Comment], text: str, by: User) -> Comment | None:
    """The first half of a double click, or a request whose reply was lost."""
    last = comments.filter(created_at__gt=timezone.now() - _RESENT_WITHIN).last()
    return last if last and (last.author_id, last.text) == (by.pk, text) else None


@contextmanager
def _changing(summary: Summary, thread: Thread | None = None) -> Iterator[None]:
    """Lock the summary, and let the pages that have it open know."""
    with transaction.atomic():
        if not Summary.objects.filter(pk=summary.pk).update(version=F("version") + 1):
            raise RefusedError("This summary has been deleted.")
        if thread and not summary.threads.filter(pk=thread.pk).exists():
            raise RefusedError("This thread has been deleted.")
        yield
