"""Campaigns that were stored before exposures and copies of answers were kept."""

from importlib import import_module

from django.apps import apps
from django.utils import timezone

from apps.campaigns.models import ALWAYS, Assignment, Campaign, Exposure, Ruling, Slot
from apps.review.models import Judgment
from tests.support.campaigns import CARELESS, complete, export, judge, link_to, take, work_through

STEPS = import_module("apps.campaigns.migrations.0003_known_exposures").Migration.operations


def upgrade():
    Exposure.objects.all().delete()
    for step in STEPS:
        step.code(apps, None)


def test_work_that_was_or_may_have_been_informed_is_named(
    launch, owner, editor, colleague, ann, work
):
    campaign = launch(1, [editor, colleague, ann], reviews_per_summary=3)
    done, *_ = (complete(each, take(each, campaign)) for each in (editor, colleague, ann))
    editor.judge(done.item.summary, 1, "backed")
    judge(editor, done, 2, "backed")
    Judgment.objects.update(is_afterthought=False)
    owner.post("set-campaign-state", campaign, state="closed")
    work()

    upgrade()

    flags = Assignment.objects.order_by("pk").values_list("seen_before", flat=True)
    card = owner.get("data-card", campaign).text
    assert list(flags) == [True, None, False]
    assert "saw no verdict" not in card
    assert "**Seen before:** 1 counted" in card
    assert "**Not known to be blind:** 1 counted" in card
    assert not done.item.summary.sentences.filter(campaign_was_blind=True).exists()


def test_an_assisted_review_is_an_exposure_but_not_its_own(launch, ann):
    work_through(ann, launch(mode="assisted"))

    upgrade()

    assert (Exposure.objects.get().checker_only, Assignment.objects.get().seen_before) == (
        True,
        False,
    )


def test_stranded_answers_count_and_a_closed_campaigns_links_end(launch, owner, ann, bob):
    campaign, closed = launch(), launch(0)
    [gold], [own] = work_through(ann, campaign), work_through(bob, campaign, CARELESS)
    owner.post("dispute", campaign, own.item.key, 2, value="not_backed")
    judge(bob, own, 2, "not_backed")
    Ruling.objects.all().delete()
    Assignment.objects.filter(pk=gold.pk).update(use="gold")
    Slot.objects.filter(assignment=gold).update(assignment=None, free_at=ALWAYS)
    links = [link_to(owner, each) for each in (campaign, closed)]
    Campaign.objects.filter(pk=closed.pk).update(state="closed", closed_at=timezone.now())

    upgrade()

    assert export(owner, campaign, "labels")[1]["votes"] == {"A01": 0, "A02": 0}
    assert [ann.client.get(link).status_code for link in links] == [200, 404]


def test_submitted_answers_are_copied_without_afterthoughts(launch, owner, ann, bob, cai):
    campaign = launch(reviews_per_summary=3)
    [first] = work_through(ann, campaign, error_type="figure")
    [second] = work_through(bob, campaign, CARELESS)
    judge(cai, take(cai, campaign), 1, "backed")
    judge(ann, first, 3, "no_claim", active_ms=500)
    judge(bob, second, 2, "not_backed", active_ms=700)
    second.review.judgments.filter(active_ms=700).update(is_afterthought=True)
    Assignment.objects.update(answers="", active_ms=0)

    import_module("apps.campaigns.migrations.0006_copied_answers").copy_answers(apps, None)

    assert list(Assignment.objects.order_by("pk").values_list("answers", "active_ms")) == [
        ("backed figure no_claim", 6500),
        ("backed backed backed", 6000),
        ("", 0),
    ]
