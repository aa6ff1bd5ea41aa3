from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, Shape, Text
from apps.api.serializers.summaries import FilterSerializer
from apps.notifications.models import Kind
from faithreview.engine.files.limits import NOTE_LENGTH


class AssigneeSerializer(Shape):
    assignee = serializers.EmailField(allow_null=True, help_text="An editor's. Null takes it back.")
    due = serializers.DateField(default=None, allow_null=True)


class AssignFilteredSerializer(AssigneeSerializer):
    filter = FilterSerializer(default=dict)


class ChangedSerializer(Shape):
    changed = serializers.IntegerField()


class NewCommentSerializer(Shape):
    text = Text(
        max_length=NOTE_LENGTH, help_text="`@rosa` or `@rosa@example.com` mentions a member."
    )


class NewThreadSerializer(NewCommentSerializer):
    serial = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="Without it, it is on the summary."
    )


class CommentSerializer(Shape):
    key = serializers.CharField()
    author = serializers.CharField()
    text = Maybe(help_text="Null once it is deleted.")
    created_at = serializers.DateTimeField()


class ThreadSerializer(Shape):
    key = serializers.CharField()
    serial = serializers.IntegerField(source="sentence.serial", allow_null=True)
    sentence = Maybe(source="sentence.text")
    resolved_by = Maybe()
    comments = CommentSerializer(many=True)


class ResolvedSerializer(Shape):
    resolved = serializers.BooleanField()


class NotificationSerializer(Shape):
    key = serializers.CharField()
    kind = OneOf(Kind)
    message = serializers.CharField(source="__str__")
    project = serializers.CharField(source="project.key")
    summary = Maybe(source="summary.key")
    thread = Maybe(source="comment.thread.key")
    comment = Maybe(source="comment.text")
    run = Maybe(source="run.key")
    batch = Maybe(source="task.key")
    is_read = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class ReadSerializer(Shape):
    keys = serializers.ListField(
        child=Text(), required=False, max_length=500, help_text="Default: all."
    )


class MeSerializer(Shape):
    key = serializers.CharField(read_only=True)
    email = serializers.CharField(read_only=True)
    is_admin = serializers.BooleanField(read_only=True)
    wants_mail = serializers.BooleanField()
