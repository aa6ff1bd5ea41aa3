"""Who takes part in a campaign, and whose work counts."""

from django.db import transaction
from django.db.models import Max

from apps.accounts import audit, invitations, projects
from apps.accounts.access import role_in
from apps.accounts.models import Invitation, Membership, Role, User
from apps.campaigns import slots, tasks
from apps.campaigns.models import Campaign, Participant, ParticipantStatus, Slot
from apps.core.errors import RefusedError


@transaction.atomic
def add(campaign: Campaign, user: User, *, by: User) -> Participant:
    projects.lock(campaign.project)
    if role_in(campaign.project, user) is None:
        raise RefusedError(f"{user} is not a member of this project.")
    last = campaign.participants.aggregate(last=Max("number", default=0))["last"]
    participant, is_new = campaign.participants.get_or_create(
        user=user, defaults={"number": last + 1}
    )
    if is_new:
        audit.record(campaign.project, "campaign.joined", by=by, target=user, campaign=campaign.key)
    return participant


@transaction.atomic
def invite(
    campaign: Campaign, places: int, only_for: str = "", *, by: User
) -> tuple[Invitation, str]:
    """Return a link that makes people annotators of the project, and part of this campaign."""
    projects.lock(campaign.project)
    campaign.lock()
    campaign.require_not_closed()
    invitation, link = invitations.create(
        campaign.project,
        Role.ANNOTATOR,
        places=places,
        only_for=only_for,
        by=by,
        route="join-campaign",
    )
    campaign.invitations.add(invitation)
    return invitation, link


@transaction.atomic
def accept(campaign: Campaign, invitation: Invitation, user: User) -> None:
    projects.lock(campaign.project)
    had_left = role_in(campaign.project, user) is None
    invitations.accept(invitation, user)
    participant = add(campaign, user, by=user)
    if had_left and participant.status == ParticipantStatus.PAUSED:
        set_status(participant, ParticipantStatus.ACTIVE, by=invitation.created_by)


@transaction.atomic
def set_status(participant: Participant, status: ParticipantStatus, *, by: User | None) -> None:
    """Pausing frees their leases, and excluding also the slots that they have filled."""
    participant.status = status
    participant.save(update_fields=["status"])
    held = Slot.objects.filter(assignment__in=participant.assignments.all())
    if status != ParticipantStatus.ACTIVE:
        slots.vacate(held if status == ParticipantStatus.EXCLUDED else held.unfilled())
    slots.fill_from_reserve(participant.assignments.values_list("item", flat=True))
    campaign = participant.campaign
    if campaign.is_closed:
        tasks.queue_publishing(campaign)
    audit.record(
        campaign.project,
        "campaign.standing_set",
        by=by,
        target=participant.user,
        campaign=campaign.key,
        standing=status,
    )


def pause_everywhere(member: Membership) -> None:
    """Free the leases of someone who is leaving. Their judgments stay."""
    own = member.user.participations.filter(campaign__project=member.project)
    for participant in own.filter(status=ParticipantStatus.ACTIVE):
        set_status(participant, ParticipantStatus.PAUSED, by=None)
