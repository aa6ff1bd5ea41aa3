"""Starting, extending, pausing, closing, reopening and discarding a campaign."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from apps.accounts import audit, projects
from apps.accounts.models import User
from apps.campaigns import participants, practice, slots, tasks
from apps.campaigns.models import (
    Assignment,
    Campaign,
    CampaignState,
    Item,
    OmissionAnswer,
    Practice,
    Use,
)
from apps.campaigns.plans import Candidate, Plan
from apps.core.bundling import bundled
from apps.core.errors import RefusedError
from apps.core.paging import id_chunks
from apps.corpus.models import Summary
from apps.review.models import Judgment, Review

_ITEMS_AT_A_TIME = 200


def start(plan: Plan, people: Iterable[User], *, by: User) -> Campaign:
    """It stays paused until all of its slots are there, which takes several transactions."""
    _require_possible(plan)
    campaign, draw, population = plan.campaign, plan.draw, plan.population
    with transaction.atomic():
        campaign.created_by, campaign.population = by, population
        projects.lock(campaign.project)
        _require_free_name(campaign, campaign.name)
        campaign.save()
        audit.record(campaign.project, "campaign.created", by=by, target=campaign)
        for user in people:
            participants.add(campaign, user, by=by)
        if campaign.practice == Practice.PLANTED:
            practice.add_planted(campaign)
        _pin(campaign, draw.exercises, Use.PRACTICE)
    _pin(campaign, draw.gold, Use.GOLD)
    _pin(campaign, draw.work, Use.WORK)
    set_state(campaign, CampaignState.OPEN, by=by)
    return campaign


def add_summaries(campaign: Campaign, size: int, *, by: User) -> int:
    """Draw more in the way that the first were drawn, and return how many there were."""
    campaign.require_not_closed()
    plan = Plan(campaign, size, people=())
    _require_possible(plan)
    campaign.population = plan.population
    campaign.save(update_fields=["population"])
    _pin(campaign, plan.draw.gold, Use.GOLD)
    _pin(campaign, plan.draw.work, Use.WORK)
    added = len(plan.draw.work)
    audit.record(campaign.project, "campaign.extended", by=by, target=campaign, summaries=added)
    return added


def amend(
    campaign: Campaign,
    *,
    name: str,
    guidelines: str,
    reviews_per_summary: int,
    limit_per_person: int | None,
    by: User,
) -> None:
    """Change the settings that leave the answers so far comparable with those to come."""
    _require_free_name(campaign, name)
    if reviews_per_summary < campaign.reviews_per_summary:
        raise RefusedError("The reviews per summary can be raised, but not lowered.")
    if reviews_per_summary > campaign.reviews_per_summary:
        campaign.require_not_closed()
        campaign.reviews_per_summary = reviews_per_summary
        for ids in id_chunks(campaign.items.work(), _ITEMS_AT_A_TIME):
            with transaction.atomic():
                campaign.lock()
                slots.add(campaign, campaign.items.filter(pk__in=ids).values_list("pk", flat=True))
                slots.fill_from_reserve(ids)
        campaign.save(update_fields=["reviews_per_summary"])
    with transaction.atomic():
        campaign.name, campaign.guidelines = name, guidelines
        campaign.limit_per_person = limit_per_person
        campaign.save(update_fields=["name", "guidelines", "limit_per_person"])
        audit.record(campaign.project, "campaign.amended", by=by, target=campaign)


@transaction.atomic
def set_state(campaign: Campaign, state: CampaignState, *, by: User) -> None:
    """Closing makes the final labels the project's, and reopening takes them back.

    Closing also ends the links by which people join.
    """
    campaign.lock()
    if state == campaign.state:
        return
    if state == CampaignState.CLOSED:
        slots.vacate(campaign.slots.unfilled().exclude(assignment=None))
        campaign.invitations.usable().update(expires_at=timezone.now())
    elif campaign.is_closed:
        slots.fill_from_reserve(campaign.slots.unfilled().values_list("item", flat=True))
    if CampaignState.CLOSED in (state, campaign.state):
        tasks.queue_publishing(campaign)
    campaign.state = state
    campaign.closed_at = timezone.now() if campaign.is_closed else None
    campaign.save(update_fields=["state", "closed_at"])
    audit.record(campaign.project, "campaign.state_set", by=by, target=campaign, state=state)


def has_answers(campaign: Campaign) -> bool:
    given = Assignment.objects.filter(participant__campaign=campaign).exclude(use=Use.PRACTICE)
    return (
        Judgment.objects.filter(review__in=given.values("review")).exists()
        or OmissionAnswer.objects.filter(assignment__in=given).exists()
    )


@transaction.atomic
def discard(campaign: Campaign, *, by: User) -> None:
    """Remove a campaign that was set up by mistake."""
    projects.lock(campaign.project)
    campaign.lock()
    if has_answers(campaign):
        raise RefusedError("People have begun to judge, so this campaign can only be closed.")
    audit.record(campaign.project, "campaign.discarded", by=by, target=campaign)
    campaign.invitations.all().delete()
    Review.objects.filter(assignment__participant__campaign=campaign).delete()
    campaign.delete()


def _pin(campaign: Campaign, candidates: Sequence[Candidate], use: Use) -> None:
    for chunk in bundled(candidates, lambda _: 1, _ITEMS_AT_A_TIME):
        with transaction.atomic():
            projects.lock(campaign.project)
            drawn = Summary.objects.filter(pk__in=[each.summary for each in chunk])
            # One may have been deleted since the draw.
            living = set(drawn.values_list("pk", flat=True))
            items = [
                Item(
                    campaign=campaign,
                    summary_id=each.summary,
                    revision_id=each.revision,
                    use=use,
                    stratum=each.stratum,
                )
                for each in chunk
                if each.summary in living
            ]
            # A double click runs this twice at once, and both would add the same summaries.
            Item.objects.bulk_create(items, ignore_conflicts=True)
            work = campaign.items.work().filter(summary__in=living)
            slots.add(campaign, work.values_list("pk", flat=True))


def _require_possible(plan: Plan) -> None:
    if plan.errors:
        raise RefusedError(" ".join(plan.errors))


def _require_free_name(campaign: Campaign, name: str) -> None:
    if campaign.project.campaigns.filter(name=name).exclude(key=campaign.key).exists():
        raise RefusedError("This project already has a campaign of that name.")
