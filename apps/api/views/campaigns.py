from typing import Any

from django.forms import model_to_dict
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Role
from apps.api.serializers import campaigns as shapes
from apps.api.serializers.adjudication import ParticipantRecordSerializer
from apps.api.views.base import Endpoint, amended, checked, filter_of, member_with
from apps.api.views.members import delivered
from apps.campaigns import guidelines, lifecycle, participants, quality
from apps.campaigns.access import campaign_for, count_to_judge, items_of
from apps.campaigns.findings import Findings
from apps.campaigns.forms import CampaignForm, ExtensionForm, LinkForm, SettingsForm
from apps.campaigns.models import Assignment, CampaignState, Sampling

DETAIL = shapes.CampaignDetailSerializer


class Campaigns(Endpoint):
    @extend_schema(responses=shapes.CampaignSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the campaigns that you take part in, or as an owner all of them."""
        project = self.project(key, Role.ANNOTATOR)
        own = {} if project.may_manage else {"participants__user": self.user}
        return self.page(project.campaigns.filter(**own), shapes.CampaignSerializer)

    @extend_schema(request=shapes.NewCampaignSerializer, responses={201: DETAIL})
    def post(self, request: Request, key: str) -> Response:
        """Start a campaign. A project's campaigns have different names, so a resend is refused."""
        project, given = self.project(key, Role.OWNER), self.body(shapes.NewCampaignSerializer)
        people = {member_with(project, each, Role.ANNOTATOR, "people") for each in given["people"]}
        data: dict[str, Any] = {"guidelines": guidelines.default(), **given}
        data.setdefault("sampling", Sampling.RANDOM if "size" in given else Sampling.ALL)
        data["people"] = [user.key for user in people]
        form = checked(CampaignForm(filter_of(project, given["filter"]), data))
        return Response(
            DETAIL(lifecycle.start(form.plan, form.cleaned_data["people"], by=self.user)).data, 201
        )


class OneCampaign(Endpoint):
    @extend_schema(responses=DETAIL)
    def get(self, request: Request, key: str) -> Response:
        """Read a campaign's settings, progress and people. For owners."""
        return Response(DETAIL(campaign_for(self.user, key)).data)

    @extend_schema(request=shapes.CampaignSettingsSerializer, responses=DETAIL)
    def patch(self, request: Request, key: str) -> Response:
        """Change what can still be changed once people are at work."""
        campaign, given = campaign_for(self.user, key), self.body(shapes.CampaignSettingsSerializer)
        form = amended(SettingsForm, model_to_dict(campaign, list(SettingsForm.base_fields)), given)
        lifecycle.amend(campaign, **form.cleaned_data, by=self.user)
        return Response(DETAIL(campaign).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Discard a campaign in which nobody has judged."""
        lifecycle.discard(campaign_for(self.user, key), by=self.user)
        return Response(status=204)


class ExtendCampaign(Endpoint):
    @extend_schema(request=shapes.ExtensionSerializer, responses=DETAIL)
    def post(self, request: Request, key: str) -> Response:
        """Draw more summaries, in the way that the first were drawn."""
        campaign, given = campaign_for(self.user, key), self.body(shapes.ExtensionSerializer)
        lifecycle.add_summaries(
            campaign, **checked(ExtensionForm(given)).cleaned_data, by=self.user
        )
        return Response(DETAIL(campaign).data)


class StateOfCampaign(Endpoint):
    @extend_schema(request=shapes.CampaignStateSerializer, responses=DETAIL)
    def put(self, request: Request, key: str) -> Response:
        """Pause, close or reopen a campaign."""
        campaign = campaign_for(self.user, key)
        state = CampaignState(self.body(shapes.CampaignStateSerializer)["state"])
        lifecycle.set_state(campaign, state, by=self.user)
        return Response(DETAIL(campaign).data)


class Participants(Endpoint):
    pagination_class = None

    @extend_schema(responses=ParticipantRecordSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List who takes part, and how each is doing. For owners."""
        records = quality.records_of(campaign_for(self.user, key))
        return Response(ParticipantRecordSerializer(records, many=True).data)

    @extend_schema(request=shapes.NewParticipantSerializer, responses=shapes.ParticipantSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Add a member to a campaign, or pause, exclude or include one who is in it."""
        campaign, given = campaign_for(self.user, key), self.body(shapes.NewParticipantSerializer)
        user = member_with(campaign.project, given["email"], Role.ANNOTATOR, "email")
        participant = participants.add(campaign, user, by=self.user)
        if "standing" in given:
            participants.set_status(participant, given["standing"], by=self.user)
        return Response(shapes.ParticipantSerializer(participant).data)


class Invitations(Endpoint):
    @extend_schema(
        request=shapes.NewInvitationSerializer, responses={201: shapes.InvitationSerializer}
    )
    def post(self, request: Request, key: str) -> Response:
        """Make a link by which annotators join. It is shown only once."""
        campaign, given = campaign_for(self.user, key), self.body(shapes.NewInvitationSerializer)
        made = participants.invite(campaign, **checked(LinkForm(given)).cleaned_data, by=self.user)
        return Response(shapes.InvitationSerializer(delivered(*made)).data, 201)


class Assignments(Endpoint):
    @extend_schema(responses=shapes.OverseenAssignmentSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List who was given what, and what became of it. For owners."""
        given = Assignment.objects.filter(item__in=items_of(campaign_for(self.user, key)))
        related = given.select_related("item__summary", "participant", "review", "slot")
        return self.page(related, shapes.OverseenAssignmentSerializer)


class Agreement(Endpoint):
    @extend_schema(responses=shapes.AgreementSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read the agreement so far, as `faithreview agreement` gives it. For owners."""
        campaign = campaign_for(self.user, key)
        figures = Findings(campaign).agreement.as_dict() | {"concealed": count_to_judge(campaign)}
        return Response(shapes.AgreementSerializer(figures).data)
