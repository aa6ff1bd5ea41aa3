from rest_framework import serializers

from apps.accounts.models import Role
from apps.api.serializers.base import Maybe, OneOf, Shape, Text
from apps.api.serializers.scoring import UsageSerializer
from apps.operations.retention import LONGEST


class NewProjectSerializer(Shape):
    name = Text(max_length=100)


class ProjectSerializer(NewProjectSerializer):
    key = serializers.CharField()
    role = OneOf(Role, help_text="Yours.")
    created_at = serializers.DateTimeField()


class SettingsSerializer(Shape):
    """A PATCH changes only what it names."""

    name = Text(max_length=100, required=False)
    needs_second_person = serializers.BooleanField(required=False)
    only_owners_export = serializers.BooleanField(required=False)
    retention_days = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=LONGEST
    )
    confirm_deletion = serializers.BooleanField(
        default=False,
        write_only=True,
        help_text="Needed for a retention period that deletes at once.",
    )


class DeleteProjectSerializer(Shape):
    name = Text(help_text="The project's, to confirm.")


class CheckerSerializer(Shape):
    """A PATCH changes only what it names."""

    llm = Text(required=False, allow_blank=True, help_text="Empty for the local checker.")
    second_opinion = Text(required=False, allow_blank=True)
    threshold = serializers.FloatField(
        required=False, allow_null=True, help_text="Null for the shipped one."
    )
    language = Text(required=False, allow_blank=True)
    fast = serializers.BooleanField(required=False)


class BudgetSerializer(Shape):
    """For a calendar month. Null is no limit, and a PATCH changes only what it names."""

    budget_tokens = serializers.IntegerField(required=False, allow_null=True, min_value=1)
    budget_dollars = serializers.FloatField(required=False, allow_null=True, min_value=0)
    spent = UsageSerializer(source="usage", read_only=True)


class RoleSerializer(Shape):
    role = OneOf(Role)


class MemberSerializer(RoleSerializer):
    key = serializers.CharField(help_text="Of the membership.")
    user = serializers.CharField(source="user.key")
    email = serializers.CharField(source="user.email")
    is_active = serializers.BooleanField(source="user.is_active")


class NewProjectInvitationSerializer(RoleSerializer):
    places = serializers.IntegerField(default=1, min_value=1, max_value=500)
    only_for = Text(default="", allow_blank=True, help_text="An address or a domain.")


class ProjectInvitationSerializer(NewProjectInvitationSerializer):
    key = serializers.CharField()
    taken = serializers.IntegerField()
    expires_at = serializers.DateTimeField()


class MadeInvitationSerializer(ProjectInvitationSerializer):
    link = serializers.URLField(help_text="It is shown only once.")
    is_mailed = serializers.BooleanField()


class AuditEntrySerializer(Shape):
    at = serializers.DateTimeField(source="entry.created_at")
    by = Maybe(source="entry.actor")
    action = serializers.CharField(source="entry.action")
    target = Maybe(source="entry.target")
    message = serializers.CharField()
