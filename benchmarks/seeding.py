"""Fills the site's database in bulk, as if people had been at work. It runs in its own process."""

import sys

from faithreview.cli.database import open_database

open_database()

from django.db import transaction  # noqa: E402
from django.utils import timezone  # noqa: E402

from apps.accounts import tokens  # noqa: E402
from apps.accounts.models import AuditEntry, Project, Role, User  # noqa: E402
from apps.core.paging import id_chunks  # noqa: E402
from apps.corpus.models import Decision, Sentence, State, Summary  # noqa: E402
from apps.review.models import Judgment, Mode, Purpose, Review  # noqa: E402
from benchmarks.workload import LEFT_TO_JUDGE  # noqa: E402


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


@transaction.atomic
def annotators(count: str) -> None:
    """Print each one's email and token."""
    project = Project.objects.earliest("pk")
    for number in range(int(count)):
        user = User.objects.create(email=f"annotator-{number}@example.com")
        project.memberships.create(user=user, role=Role.ANNOTATOR)
        print(user.email, tokens.create(user, "benchmark", by=None))


if __name__ == "__main__":
    {"judgments": judgments, "annotators": annotators}[sys.argv[1]](*sys.argv[2:])
