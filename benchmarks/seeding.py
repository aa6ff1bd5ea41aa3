"""Fills the site's database in bulk, as if people had been at work. It runs in its own process."""

import random
import sys
from collections import defaultdict

from faithreview.cli.database import open_database

open_database()

from django.db import transaction  # noqa: E402
from django.db.models import F  # noqa: E402
from django.utils import timezone  # noqa: E402

from apps.accounts import tokens  # noqa: E402
from apps.accounts.models import AuditEntry, Project, Role, User  # noqa: E402
from apps.campaigns.models import Assignment, Campaign, Item, Participant, Slot  # noqa: E402
from apps.core.paging import id_chunks  # noqa: E402
from apps.corpus import originals  # noqa: E402
from apps.corpus.models import Decision, Sentence, State, Summary  # noqa: E402
from apps.review.models import Judgment, Mode, Purpose, Review  # noqa: E402
from benchmarks.workload import LEFT_TO_JUDGE  # noqa: E402
from faithreview.engine.checker.findings import ErrorType  # noqa: E402


def judgments() -> None:
    """Have all but the last summaries judged, sentence by sentence, and signed off."""
    editor = User.objects.get()
    first_left = Summary.objects.order_by("-pk")[LEFT_TO_JUDGE - 1]
    for ids in id_chunks(Summary.objects.filter(pk__lt=first_left.pk), 2000):
        _judge(ids, editor)


@transaction.atomic
def _judge(ids: list[int], editor: User) -> None:
    desk = {"purpose": Purpose.DESK, "mode": Mode.FULL}
    summaries, sentences = (
        Summary.objects.filter(pk__in=ids),
        Sentence.objects.filter(summary__in=ids),
    )
    reviews = Review.objects.bulk_create(Review(summary_id=pk, user=editor, **desk) for pk in ids)
    review_of = {review.summary_id: review.pk for review in reviews}
    Judgment.objects.bulk_create(
        Judgment(
            review_id=review_of[summary],
            sentence_id=pk,
            author=editor,
            value=Decision.BACKED,
            **desk,
        )
        for pk, summary in sentences.values_list("pk", "summary")
    )
    AuditEntry.objects.bulk_create(
        AuditEntry(project_id=project, actor=editor, action="summary.signed_off", target=key)
        for project, key in summaries.values_list("project", "key")
    )
    sentences.update(judgment=Decision.BACKED, judged_by=editor)
    summaries.update(
        state=State.SIGNED_OFF, unchecked=0, signed_off_by=editor, signed_off_at=timezone.now()
    )


def verdicts() -> None:
    """Flag one sentence in ten, with each error type in turn. Editors have passed them all."""
    sentences = Sentence.objects.exclude(judgment="").alias(luck=F("pk") * 7919 % 1000)
    sentences.update(status="checked", verdict=Decision.BACKED, score=0.9)
    for at, error_type in enumerate(ErrorType):
        own = sentences.filter(luck__gte=10 * at, luck__lt=10 * at + 10)
        own.update(verdict=Decision.NOT_BACKED, score=0.1, error_type=error_type)
    for ids in id_chunks(Summary.objects.all(), 2000):
        _count_findings(ids)


@transaction.atomic
def _count_findings(ids: list[int]) -> None:
    sentences, alike = defaultdict(list), defaultdict(list)
    for each in Sentence.objects.filter(summary__in=ids).defer("text"):
        sentences[each.summary_id].append(each)
    for pk, own in sentences.items():
        originals.recount(summary := Summary(), own)
        alike[summary.original_checked, summary.original_findings].append(pk)
    for (checked, findings), pks in alike.items():
        Summary.objects.filter(pk__in=pks).update(
            original_checked=checked, original_findings=findings
        )


@transaction.atomic
def answers() -> None:
    """Fill the campaign's slots. People differ on about a sentence in seven."""
    campaign, luck = Campaign.objects.get(), random.Random(0)
    people = list(campaign.participants.all())
    for ids in id_chunks(campaign.items.all(), 500):
        items = campaign.items.in_bulk(ids)
        chosen = {pk: luck.sample(people, campaign.reviews_per_summary) for pk in ids}
        slots = list(campaign.slots.filter(item__in=ids))
        given = [(items[each.item_id], chosen[each.item_id].pop()) for each in slots]
        for slot, assignment in zip(slots, _answered(given, luck), strict=True):
            slot.assignment, slot.free_at = assignment, None
        Slot.objects.bulk_create(
            slots,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["assignment", "free_at"],
        )


def _answered(given: list[tuple[Item, Participant]], luck: random.Random) -> list[Assignment]:
    blind = {"purpose": Purpose.CAMPAIGN, "mode": Mode.BLIND}
    reviews = Review.objects.bulk_create(
        Review(
            summary_id=item.summary_id,
            revision_id=item.revision_id,
            user_id=who.user_id,
            submitted_at=timezone.now(),
            **blind,
        )
        for item, who in given
    )
    sentences = Review.objects.filter(pk__in=[each.pk for each in reviews])
    made = Judgment.objects.bulk_create(
        Judgment(
            review_id=review,
            sentence_id=sentence,
            author_id=user,
            value=Decision.NOT_BACKED
            if (is_fault := (sentence % 10 == 0) != (luck.random() < 0.05))
            else Decision.BACKED,
            error_type=luck.choice(["figure", "figure", "extra"]) if is_fault else "",
            active_ms=luck.randint(2000, 9000),
            **blind,
        )
        for review, user, sentence in sentences.values_list("pk", "user", "summary__sentences")
    )
    own = defaultdict(list)
    for each in sorted(made, key=lambda judgment: judgment.sentence_id):
        own[each.review_id].append(each)
    return Assignment.objects.bulk_create(
        Assignment(
            participant=who,
            item=item,
            review=review,
            use="work",
            number=1,
            progress="submitted",
            answers=" ".join(each.error_type or each.value for each in own[review.pk]),
            active_ms=sum(each.active_ms for each in own[review.pk]),
        )
        for (item, who), review in zip(given, reviews, strict=True)
    )


@transaction.atomic
def annotators(count: str) -> None:
    """Print each one's email and token."""
    project = Project.objects.earliest("pk")
    for number in range(int(count)):
        user = User.objects.create(email=f"annotator-{number}@example.com")
        project.memberships.create(user=user, role=Role.ANNOTATOR)
        print(user.email, tokens.create(user, "benchmark", by=None))


if __name__ == "__main__":
    steps = {each.__name__: each for each in (judgments, verdicts, annotators, answers)}
    steps[sys.argv[1]](*sys.argv[2:])
