"""Hands a participant their next summary."""

import random

from django.db import models, transaction
from django.db.models import Exists, OuterRef

from apps.accounts.access import role_in
from apps.accounts.models import Role
from apps.campaigns import slots
from apps.campaigns.models import (
    Assignment,
    CampaignState,
    Item,
    Participant,
    Progress,
    Ruling,
    Standing,
    Use,
)
from apps.campaigns.workload import Workload
from apps.review.models import Mode, Purpose, Review


class Outlook(models.TextChoices):
    """Whether there is work for someone, and why not."""

    WORK = "work", "There is work for you."
    WAITING = "waiting", (
        "Nothing is free at present. Others hold the remaining summaries, and any that they "
        "leave will come to you."
    )  # fmt: skip
    FINISHED = "finished", "You have finished. Thank you."
    SET_ASIDE = "set_aside", "The lead has paused your part in this campaign."
    PAUSED = "paused", "The campaign is paused."
    CLOSED = "closed", "The campaign is closed."


@transaction.atomic
def deal(participant: Participant) -> Assignment | None:
    """Return what they were working on, or else something new. Asking twice gives the same."""
    participant.lock()
    if _halt(participant):
        return None
    for begun in participant.assignments.filter(progress=Progress.OPEN).order_by("pk"):
        if begun.use != Use.WORK or slots.hold(begun):
            return begun
    return _deal_new(participant, Workload.of(participant))


def outlook_of(participant: Participant) -> Outlook:
    if halt := _halt(participant):
        return halt
    begun = participant.assignments.filter(progress=Progress.OPEN)
    unfilled = participant.campaign.slots.unfilled()
    resumable = unfilled.filter(item__in=begun.values("item"))
    if (
        _exercise_for(participant)
        or begun.exclude(use=Use.WORK, slot=None).exists()
        or resumable.free().exists()
    ):
        return Outlook.WORK
    if not Workload.of(participant).is_at_limit:
        if slots.unfilled_for(participant).free().exists():
            return Outlook.WORK
        if slots.unfilled_for(participant).exists():
            return Outlook.WAITING
    return Outlook.WAITING if resumable.exists() else Outlook.FINISHED


def _halt(participant: Participant) -> Outlook | None:
    if participant.campaign.state != CampaignState.OPEN:
        return Outlook(participant.campaign.state)
    return None if participant.standing == Standing.ACTIVE else Outlook.SET_ASIDE


def _deal_new(participant: Participant, done: Workload) -> Assignment | None:
    if exercise := _exercise_for(participant):
        return _assign(participant, exercise, Use.PRACTICE, done.practice + 1)
    if done.is_at_limit:
        return None
    free = slots.unfilled_for(participant).free()
    # Gold comes only where work could have come, or it would stand out at the end.
    if _gold_is_due(participant, done) and free.exists() and (gold := _gold_for(participant)):
        return _assign(participant, gold, Use.GOLD, done.given + 1)
    if slot := slots.take_for(participant):
        slot.assignment = _assign(participant, slot.item, Use.WORK, done.given + 1)
        slot.save(update_fields=["assignment"])
    return slot.assignment if slot else None


def _exercise_for(participant: Participant) -> Item | None:
    return participant.campaign.items.filter(use=Use.PRACTICE).new_to(participant).first()


def _gold_is_due(participant: Participant, done: Workload) -> bool:
    """At 10%, one of every ten is gold, at a place that the person cannot foresee."""
    luck = random.Random(f"{participant.key}:{done.gold}").random()  # noqa: S311
    return (done.given + 1) * participant.campaign.gold_percent / 100 > done.gold + luck


def _gold_for(participant: Participant) -> Item | None:
    unseen = participant.campaign.items.new_to(participant)
    if set_aside := unseen.filter(use=Use.GOLD).first():
        return set_aside
    # Editors and owners can look adjudicated summaries up.
    if role_in(participant.campaign.project, participant.user) is not Role.ANNOTATOR:
        return None
    return unseen.complete().filter(Exists(Ruling.objects.filter(item=OuterRef("pk")))).first()


def _assign(participant: Participant, item: Item, use: Use, number: int) -> Assignment:
    campaign = participant.campaign
    review = Review.objects.create(
        summary_id=item.summary_id,
        revision_id=item.revision_id,
        user_id=participant.user_id,
        purpose=Purpose.CAMPAIGN,
        mode=Mode.BLIND if use == Use.PRACTICE else campaign.mode,
        shows_passages=campaign.shows_passages,
    )
    return participant.assignments.create(item=item, review=review, use=use, number=number)
