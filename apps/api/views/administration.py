"""For admins."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import activation, resets, sign_ins
from apps.accounts.access import account_for, require_admin
from apps.accounts.models import User
from apps.api.serializers import administration as shapes
from apps.api.serializers.projects import AuditEntrySerializer
from apps.api.serializers.teamwork import ChangedSerializer
from apps.api.views.base import Endpoint
from apps.operations import erasure, failures, resources, trail


class _ForAdmins(Endpoint):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require_admin(self.user)


class Status(_ForAdmins):
    @extend_schema(responses=shapes.StatusSerializer)
    def get(self, request: Request) -> Response:
        """Read the version, the last backup, the queues and the failures."""
        return Response(shapes.StatusSerializer(resources.overview()).data)


class RetryJobs(_ForAdmins):
    @extend_schema(request=shapes.FailedJobSerializer, responses=ChangedSerializer)
    def post(self, request: Request) -> Response:
        """Try a failed job again, with those that failed alike."""
        job = get_object_or_404(
            failures.failed_jobs(), pk=self.body(shapes.FailedJobSerializer)["job"]
        )
        return Response({"changed": failures.retry_alike(job, by=self.user)})


class SiteAuditTrail(_ForAdmins):
    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request) -> Response:
        """List sign-ins, and changes to accounts and tokens."""
        return self.page(trail.entries_of_site(), AuditEntrySerializer, trail.lines_for)


class Accounts(_ForAdmins):
    @extend_schema(responses=shapes.AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the site's accounts."""
        return self.page(User.objects.people(), shapes.AccountSerializer)


class OneAccount(_ForAdmins):
    @extend_schema(request=shapes.ActiveSerializer, responses=shapes.AccountSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Deactivate an account, or reactivate it."""
        account = account_for(self.user, key)
        if self.body(shapes.ActiveSerializer)["is_active"]:
            activation.reactivate(account, by=self.user)
        else:
            activation.deactivate(account, by=self.user)
        return Response(shapes.AccountSerializer(account).data)


class EraseAccount(_ForAdmins):
    @extend_schema(request=shapes.EraseSerializer, responses=shapes.PseudonymSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Erase an account and its comments. Its judgments stay, under a pseudonym."""
        account, typed = account_for(self.user, key), self.body(shapes.EraseSerializer)["email"]
        return Response({"pseudonym": erasure.erase_confirmed(account, typed, by=self.user)})


class ResetLink(_ForAdmins):
    @extend_schema(request=None, responses={201: shapes.ResetLinkSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Make a link that sets a new password, once."""
        return Response({"link": resets.issue_link(account_for(self.user, key), by=self.user)}, 201)


class SecondFactor(_ForAdmins):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Remove an account's second factor."""
        sign_ins.remove_second_factor(account_for(self.user, key), by=self.user)
        return Response(status=204)
