"""Assignments, comments and the inbox."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Project, Role, User
from apps.api.serializers import teamwork as shapes
from apps.api.serializers.summaries import SummaryDetailSerializer
from apps.api.views.base import Endpoint, filter_of, member_with
from apps.api.views.summaries import in_full
from apps.comments import threads
from apps.comments.models import Thread
from apps.notifications import inbox
from apps.review import assigning

THREAD = shapes.ThreadSerializer


class Assignee(Endpoint):
    @extend_schema(request=shapes.AssigneeSerializer, responses=SummaryDetailSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Assign a summary to an editor, or take it back."""
        summary, given = self.summary(key), self.body(shapes.AssigneeSerializer)
        assigning.assign_one(summary, _assignee(summary.project, given), given["due"], by=self.user)
        return Response(in_full(summary))


class Assign(Endpoint):
    @extend_schema(request=shapes.AssignFilteredSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Assign every summary that passes a filter and is not signed off."""
        project, given = self.project(key), self.body(shapes.AssignFilteredSerializer)
        summaries, to = filter_of(project, given["filter"]).summaries(), _assignee(project, given)
        return Response(
            {"changed": assigning.assign(project, summaries, to, given["due"], by=self.user)}
        )


class Threads(Endpoint):
    @extend_schema(responses=THREAD(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the threads of comments on a summary and its sentences."""
        return self.page(threads.threads_on(self.summary(key)), THREAD)

    @extend_schema(request=shapes.NewThreadSerializer, responses={201: THREAD})
    def post(self, request: Request, key: str) -> Response:
        """Start a thread. The same words within a minute give the same one."""
        summary, given = self.summary(key), self.body(shapes.NewThreadSerializer)
        serial = given.get("serial")
        sentence = get_object_or_404(summary.sentences, serial=serial) if serial else None
        return Response(_afresh(threads.start(summary, sentence, given["text"], by=self.user)), 201)


class OneThread(Endpoint):
    @extend_schema(request=shapes.ResolvedSerializer, responses=THREAD)
    def put(self, request: Request, key: str) -> Response:
        """Resolve a thread, or reopen it."""
        thread = threads.thread_for(self.user, key)
        threads.set_resolved(thread, self.body(shapes.ResolvedSerializer)["resolved"], by=self.user)
        return Response(_afresh(thread))


class Replies(Endpoint):
    @extend_schema(request=shapes.NewCommentSerializer, responses={201: THREAD})
    def post(self, request: Request, key: str) -> Response:
        """Reply in a thread, which reopens it."""
        thread = threads.thread_for(self.user, key)
        threads.reply(thread, self.body(shapes.NewCommentSerializer)["text"], by=self.user)
        return Response(_afresh(thread), 201)


class OneComment(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a comment of your own, or as an owner anyone's."""
        threads.delete(threads.comment_for(self.user, key), by=self.user)
        return Response(status=204)


class Inbox(Endpoint):
    @extend_schema(responses=shapes.NotificationSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List your notifications."""

        def record(page: list[Any]) -> list[Any]:
            inbox.record_shown(self.user, page)
            return page

        own = inbox.for_showing(inbox.inbox_of(self.user))
        return self.page(own, shapes.NotificationSerializer, record)


class MarkRead(Endpoint):
    @extend_schema(request=shapes.ReadSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mark notifications as read."""
        own, given = inbox.inbox_of(self.user), self.body(shapes.ReadSerializer)
        inbox.mark_read(own.filter(key__in=given["keys"]) if "keys" in given else own)
        return Response(status=204)


class Me(Endpoint):
    @extend_schema(responses=shapes.MeSerializer)
    def get(self, request: Request) -> Response:
        """Read your own account."""
        return Response(shapes.MeSerializer(self.user).data)

    @extend_schema(request=shapes.MeSerializer, responses=shapes.MeSerializer)
    def put(self, request: Request) -> Response:
        """Say whether your notifications are also mailed."""
        inbox.set_wants_mail(self.user, self.body(shapes.MeSerializer)["wants_mail"])
        return self.get(request)


def _assignee(project: Project, given: dict[str, Any]) -> User | None:
    email = given["assignee"]
    return member_with(project, email, Role.EDITOR, "assignee") if email else None


def _afresh(thread: Thread) -> Any:
    return THREAD(get_object_or_404(threads.threads_on(thread.summary), pk=thread.pk)).data
