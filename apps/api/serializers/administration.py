from rest_framework import serializers

from apps.api.serializers.base import Maybe, Shape, Text


class ActiveSerializer(Shape):
    is_active = serializers.BooleanField()


class AccountSerializer(ActiveSerializer):
    key = serializers.CharField()
    email = serializers.CharField()
    is_admin = serializers.BooleanField()
    last_login = serializers.DateTimeField(allow_null=True)


class EraseSerializer(Shape):
    email = Text(help_text="The account's, to confirm.")


class PseudonymSerializer(Shape):
    pseudonym = serializers.CharField()


class ResetLinkSerializer(Shape):
    link = serializers.URLField()


class QueueSerializer(Shape):
    lane = serializers.CharField()
    has_worker = serializers.BooleanField()
    running = serializers.IntegerField()
    due = serializers.IntegerField()
    blocked = serializers.IntegerField()
    blocked_by = Maybe()


class FailureSerializer(Shape):
    job = serializers.IntegerField(
        source="job.pk", help_text="The newest of those that failed alike."
    )
    work = serializers.CharField()
    error = serializers.CharField(source="job.error", allow_blank=True)
    count = serializers.IntegerField()


class DiskSerializer(Shape):
    name = serializers.CharField(source="label")
    free = serializers.IntegerField()
    total = serializers.IntegerField()


class StatusSerializer(Shape):
    version = serializers.CharField()
    last_backup = serializers.DateTimeField(allow_null=True)
    queues = QueueSerializer(many=True)
    failures = FailureSerializer(many=True)
    disks = DiskSerializer(many=True)


class FailedJobSerializer(Shape):
    job = serializers.IntegerField(min_value=1, max_value=2**62)
