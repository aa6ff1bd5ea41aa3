"""Who takes part, how they are doing, and the link by which they join."""

from functools import partial

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from apps.accounts import invitations
from apps.accounts.access import Request
from apps.accounts.views.joining import deliver_link, join_page
from apps.accounts.views.signin import dead_link
from apps.campaigns import participants, quality
from apps.campaigns.access import campaign_for, items_of
from apps.campaigns.forms import LinkForm, MemberForm, StatusForm
from apps.campaigns.models import Assignment, Campaign, Progress, Use
from apps.campaigns.shortfall import Shortfall
from apps.campaigns.views.lead import page
from apps.core import show_once
from apps.core.actions import reporting
from apps.core.forms import valid

_SKIPS_SHOWN = 100


def people(request: Request, key: str) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    form = LinkForm(request.POST or None)
    if form.is_valid():
        with reporting(request):
            made = participants.invite(campaign, **form.cleaned_data, by=request.user)
            return deliver_link(request, *made)
        return redirect(request.path)
    skips = Assignment.objects.filter(item__in=items_of(campaign), progress=Progress.SKIPPED)
    skips = skips.exclude(use=Use.PRACTICE).prefetch_related("participant__user", "item__summary")
    response = page(
        request,
        campaign,
        "people",
        records=quality.records_of(campaign),
        shortfall=Shortfall.of(campaign),
        skips=skips.order_by("-pk")[:_SKIPS_SHOWN],
        member_form=MemberForm(campaign),
        form=form,
        link=show_once.secret_for(request),
        lifetime=invitations.LIFETIME,
        only_here=invitations.links_work_only_here(),
    )
    return show_once.forgetting(request, response)


@require_POST
def add(request: Request, key: str) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    with reporting(request):
        user = valid(MemberForm(campaign, request.POST)).cleaned_data["member"]
        participants.add(campaign, user, by=request.user)
    return redirect("campaign-people", key)


@require_POST
def set_status(request: Request, key: str, participant_key: str) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    participant = get_object_or_404(campaign.participants, key=participant_key)
    with reporting(request):
        status = valid(StatusForm(request.POST)).cleaned_data["status"]
        participants.set_status(participant, status, by=request.user)
    return redirect("campaign-people", key)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    campaign = Campaign.objects.filter(invitations=invitation).first() if invitation else None
    if not (invitation and campaign):
        return dead_link(request)
    return join_page(
        request, invitation, campaign, partial(participants.accept, campaign, invitation)
    )
