"""Hands a participant their next summary."""

import random

from django.db import models, transaction
from django.db.models import Q

from apps.accounts.access import role_in
from apps.accounts.models import Role
from apps.campaigns import exposures, slots
from apps.campaigns.models import (
    Assignment,
    AssignmentQuerySet,
    CampaignState,
    Item,
    Participant,
    ParticipantStatus,
    Practice,
    Progress,
    Use,
)
from apps.campaigns.workload import Workload
from apps.review.models import Mode, Purpose, Review


class Availability(models.TextChoices):
    """Whether there is work for someone, and why not."""

    WORK = "work", "There is work for you."
    WAITING = "waiting", (
        "Nothing is free at present. Others hold the remaining summaries, and any that they "
        "leave will come to you."
    )  # fmt: skip
    FINISHED = "finished", "You have finished. Thank you."
    #: They are paused or excluded.
    SET_ASIDE = "set_aside", "The lead has stopped your part in this campaign."
    PAUSED = "paused", "The campaign is paused."
    CLOSED = "closed", "The campaign is closed."


@transaction.atomic
def assign_next(participant: Participant) -> Assignment | None:
    """Return what they were working on, or else something new. Asking twice gives the same."""
    participant.lock()
    if _halt(participant):
        return None
    done = Workload.of(participant)
    for begun in _begun_by(participant).order_by("pk") if done.open else ():
        if begun.use != Use.WORK or slots.hold(begun):
            return begun
    return _assign_new(participant, done)


def availability_of(participant: Participant) -> Availability:
    if halt := _halt(participant):
        return halt
    begun = _begun_by(participant)
    unfilled = participant.campaign.slots.unfilled()
    resumable = unfilled.filter(item__in=begun.values("item"))
    if (
        _exercise_for(participant)
        or begun.exclude(use=Use.WORK, slot=None).exists()
        or resumable.free().exists()
    ):
        return Availability.WORK
    if not Workload.of(participant).is_at_limit:
        if slots.unfilled_for(participant).free().exists():
            return Availability.WORK
        if slots.unfilled_for(participant).exists():
            return Availability.WAITING
    return Availability.WAITING if resumable.exists() else Availability.FINISHED


def count_barred(participant: Participant) -> int:
    """How many summaries they are not given, because they could not judge them blind."""
    if not participant.campaign.is_blind:
        return 0
    new = participant.campaign.items.work().new_to(participant)
    return new.filter(participant.has_seen("summary")).count()


def _begun_by(participant: Participant) -> AssignmentQuerySet:
    """What is worth going on with."""
    begun = participant.assignments.living().filter(progress=Progress.OPEN)
    if not participant.campaign.is_blind:
        return begun
    return begun.filter(Q(use=Use.PRACTICE) | ~participant.has_seen("item__summary"))


def _halt(participant: Participant) -> Availability | None:
    if participant.campaign.state != CampaignState.OPEN:
        return Availability(participant.campaign.state)
    return None if participant.status == ParticipantStatus.ACTIVE else Availability.SET_ASIDE


def _assign_new(participant: Participant, done: Workload) -> Assignment | None:
    if exercise := _exercise_for(participant):
        return _assign(participant, exercise, Use.PRACTICE, done.practice + 1)
    if done.is_at_limit:
        return None
    # No gold once the real work has run out, or the last items would be known to be gold.
    is_due = _gold_is_due(participant, done) and slots.unfilled_for(participant).free().exists()
    if is_due and (gold := _gold_for(participant)):
        return _assign(participant, gold, Use.GOLD, done.given + 1)
    if slot := slots.take_for(participant):
        slot.assignment = _assign(participant, slot.item, Use.WORK, done.given + 1)
        slot.save(update_fields=["assignment"])
    return slot.assignment if slot else None


def _exercise_for(participant: Participant) -> Item | None:
    if participant.campaign.practice == Practice.NONE:
        return None
    return participant.campaign.items.filter(use=Use.PRACTICE).new_to(participant).first()


def _gold_is_due(participant: Participant, done: Workload) -> bool:
    """At 10%, one of every ten is gold, at a place that the person cannot foresee."""
    luck = random.Random(f"{participant.key}:{done.gold}").random()  # noqa: S311
    return (done.given + 1) * participant.campaign.gold_percent / 100 > done.gold + luck


def _gold_for(participant: Participant) -> Item | None:
    unseen = participant.campaign.items.new_to(participant).filter(~participant.has_seen("summary"))
    if set_aside := unseen.filter(use=Use.GOLD).first():
        return set_aside
    # Editors and owners can look a ruling up, so adjudicated summaries are no test of them.
    if role_in(participant.campaign.project, participant.user) is not Role.ANNOTATOR:
        return None
    return unseen.complete().ruled().first()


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
    assignment = participant.assignments.create(item=item, review=review, use=use, number=number)
    if review.reveals_verdicts:
        exposures.record_within(assignment)
    return assignment
