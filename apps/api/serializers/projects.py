from rest_framework import serializers

from apps.accounts.models import Role
from apps.api.serializers.base import OneOf, Shape, Text


class NewProjectSerializer(Shape):
    name = Text(max_length=100)


class ProjectSerializer(NewProjectSerializer):
    key = serializers.CharField()
    role = OneOf(Role, help_text="Yours.")
    created_at = serializers.DateTimeField()
