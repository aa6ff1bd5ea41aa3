from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, Shape, Text
from apps.webhooks.models import DeliveryState, Event


class NewWebhookSerializer(Shape):
    url = Text(max_length=2000)
    events = serializers.ListField(child=OneOf(Event), default=Event.values)
    may_be_private = serializers.BooleanField(
        default=False, help_text="Only an admin can allow it."
    )


class WebhookSerializer(NewWebhookSerializer):
    key = serializers.CharField()


class MadeWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="It signs each request, and is shown only once.")


class DeliverySerializer(Shape):
    key = serializers.CharField(help_text="The request's `webhook-id`.")
    event = serializers.CharField()
    state = OneOf(DeliveryState)
    attempts = serializers.IntegerField()
    outcome = Maybe()
    created_at = serializers.DateTimeField()


class SendSerializer(Shape):
    again = Text(required=False, help_text="The key of a delivery. Without it, a `ping` is sent.")
