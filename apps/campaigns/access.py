"""Access to campaigns and to assignments, and what taking part hides elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.campaigns import slots
from apps.campaigns.models import (
    Assignment,
    Campaign,
    CampaignState,
    ItemQuerySet,
    Participant,
    ParticipantStatus,
    Progress,
    Slot,
    Use,
)
from apps.campaigns.workload import Workload
from apps.core.errors import RefusedError
from apps.corpus.access import concealed
from apps.corpus.models import Sentence


def campaign_for(user: User, key: str) -> Campaign:
    """Return a campaign for its lead."""
    campaign = get_object_or_404(Campaign.objects.select_related("project"), key=key)
    admit(user, campaign.project, Role.OWNER)
    return campaign


def items_of(campaign: Campaign) -> ItemQuerySet:
    """The items whose answers the lead may see: all, but those that they have yet to judge."""
    return campaign.living_items.exclude(concealed(campaign.project, "summary"))


def count_to_judge(campaign: Campaign) -> int:
    """How many of its summaries are left out of what the lead is shown."""
    hidden = concealed(campaign.project, "summary")
    return campaign.items.work().living().filter(hidden).count() if hidden else 0


def participations_of(project: Project, user: User) -> QuerySet[Participant]:
    own = user.participations.filter(campaign__project=project)
    return own.select_related("campaign").order_by("-campaign")


def participant_for(user: User, campaign_key: str) -> Participant:
    own = user.participations.select_related("campaign__project")
    participant = get_object_or_404(own, campaign__key=campaign_key)
    admit(user, participant.campaign.project, Role.ANNOTATOR)
    return participant


def assignment_for(user: User, key: str) -> Assignment:
    """Nobody opens another person's assignment, whatever their role."""
    own = Assignment.objects.living().filter(participant__user=user)
    related = own.select_related("participant__campaign__project", "review__revision")
    assignment = get_object_or_404(related, key=key)
    admit(user, assignment.campaign.project, Role.ANNOTATOR)
    return assignment


@contextmanager
def unless_deleted(assignment: Assignment) -> Iterator[Assignment]:
    """For a reply that takes several queries, between which the summary may be erased."""
    try:
        yield assignment
    except (ObjectDoesNotExist, LookupError, ValueError, RefusedError):
        if Assignment.objects.filter(pk=assignment.pk).exists():
            raise
        raise Http404 from None


def sentence_in(assignment: Assignment, serial: int) -> Sentence:
    pinned = Sentence.objects.filter(placements__revision=assignment.review.revision_id)
    return get_object_or_404(pinned, serial=serial)


def summaries_to_judge(project: Project, user: User) -> list[QuerySet[Any, Any]]:
    """What the user has begun or may yet be given, and so must not see at the desk."""
    # Every request at the desk asks this, and for most people the plainest query settles it.
    own = user.participations.filter(campaign__project=project)
    return [
        _to_judge(each).values("summary")
        for each in own
        if each.status != ParticipantStatus.EXCLUDED and each.campaign.state != CampaignState.CLOSED
    ]


def _to_judge(participant: Participant) -> ItemQuerySet:
    own = participant.assignments.filter(item=OuterRef("pk"))
    wanted = Q(Exists(own.filter(progress=Progress.OPEN)))
    campaign, limit = participant.campaign, participant.campaign.limit_per_person
    # What they hold does not count towards the limit here, since they may yet skip it.
    is_at_limit = limit is not None and Workload.of(participant).submitted >= limit
    if not is_at_limit and slots.unfilled_for(participant).exists():
        on_offer = Q(Exists(Slot.objects.unfilled().filter(item=OuterRef("pk")))) | Q(use=Use.GOLD)
        wanted |= on_offer & ~Q(Exists(own))
    return campaign.items.filter(wanted).countable_for(participant)
