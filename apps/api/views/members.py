from contextlib import suppress
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import invitations, members
from apps.accounts.access import admit
from apps.accounts.forms import InvitationForm
from apps.accounts.models import Invitation, Membership, Role
from apps.api.serializers import projects as shapes
from apps.api.serializers.base import Overlay
from apps.api.views.base import Endpoint, checked
from apps.core.mail import MailError


def delivered(invitation: Invitation, link: str) -> Any:
    """The link is in the reply, so a mail server that is down loses nothing."""
    is_mailed = False
    with suppress(MailError):
        is_mailed = invitations.mail_link(invitation, link)
    return Overlay(invitation, link=link, is_mailed=is_mailed)


class Members(Endpoint):
    @extend_schema(responses=shapes.MemberSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a project's members."""
        found = self.project(key, Role.VIEWER).memberships.select_related("user")
        return self.page(found, shapes.MemberSerializer)


class OneMember(Endpoint):
    def member(self, key: str) -> Membership:
        member = get_object_or_404(Membership.objects.select_related("project", "user"), key=key)
        admit(self.user, member.project, Role.OWNER)
        return member

    @extend_schema(request=shapes.RoleSerializer, responses=shapes.MemberSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Give a member another role. For owners."""
        member = self.member(key)
        members.set_role(member, Role(self.body(shapes.RoleSerializer)["role"]), by=self.user)
        return Response(shapes.MemberSerializer(member).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Remove a member. Their judgments stay."""
        members.remove(self.member(key), by=self.user)
        return Response(status=204)


class ProjectInvitations(Endpoint):
    @extend_schema(responses=shapes.ProjectInvitationSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the invitations that can still be used. For owners."""
        usable = self.project(key, Role.OWNER).invitations.usable()
        return self.page(usable, shapes.ProjectInvitationSerializer)

    @extend_schema(
        request=shapes.NewProjectInvitationSerializer,
        responses={201: shapes.MadeInvitationSerializer},
    )
    def post(self, request: Request, key: str) -> Response:
        """Make a link by which people join. One for an address is mailed, if the site can."""
        project, given = (
            self.project(key, Role.OWNER),
            self.body(shapes.NewProjectInvitationSerializer),
        )
        made = invitations.create(
            project, **checked(InvitationForm(given)).cleaned_data, by=self.user
        )
        return Response(shapes.MadeInvitationSerializer(delivered(*made)).data, 201)


class OneInvitation(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Withdraw an invitation. For owners."""
        invitation = get_object_or_404(Invitation.objects.select_related("project"), key=key)
        admit(self.user, invitation.project, Role.OWNER)
        invitations.revoke(invitation, by=self.user)
        return Response(status=204)
