from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Role
from apps.api.serializers import webhooks as shapes
from apps.api.views.base import Endpoint, checked
from apps.webhooks import hooks
from apps.webhooks.forms import WebhookForm


class Webhooks(Endpoint):
    @extend_schema(responses=shapes.WebhookSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a project's webhooks. For owners."""
        return self.page(self.project(key, Role.OWNER).webhooks.all(), shapes.WebhookSerializer)

    @extend_schema(
        request=shapes.NewWebhookSerializer, responses={201: shapes.MadeWebhookSerializer}
    )
    def post(self, request: Request, key: str) -> Response:
        """Add a webhook."""
        project, given = self.project(key, Role.OWNER), self.body(shapes.NewWebhookSerializer)
        webhook = hooks.create(project, **checked(WebhookForm(given)).cleaned_data, by=self.user)
        return Response(shapes.MadeWebhookSerializer(webhook).data, 201)


class OneWebhook(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a webhook, with its log."""
        hooks.delete(hooks.webhook_for(self.user, key), by=self.user)
        return Response(status=204)


class Deliveries(Endpoint):
    @extend_schema(responses=shapes.DeliverySerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List what a webhook was sent, and how that went."""
        return self.page(
            hooks.webhook_for(self.user, key).deliveries.all(), shapes.DeliverySerializer
        )

    @extend_schema(request=shapes.SendSerializer, responses={202: shapes.DeliverySerializer})
    def post(self, request: Request, key: str) -> Response:
        """Send a test, or a delivery again."""
        webhook, again = (
            hooks.webhook_for(self.user, key),
            self.body(shapes.SendSerializer).get("again"),
        )
        delivery = hooks.send_again(webhook, again) if again else hooks.ping(webhook)
        return Response(shapes.DeliverySerializer(delivery).data, 202)
