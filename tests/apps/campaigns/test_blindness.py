"""Nothing hidden is in anything that someone who has yet to judge a summary can fetch."""

import re

import pytest
from django.urls import NoReverseMatch, get_resolver, reverse

from apps.accounts.models import Role
from apps.scoring.models import Verdict
from tests.support import texts
from tests.support.campaigns import (
    CARELESS,
    SETTINGS,
    complete,
    export,
    judge,
    labelled,
    take,
    work_through,
)
from tests.support.routes import route_names

SECRET_ROW = labelled(
    id="secret-id",
    title="Secret title",
    system="secret-system",
    reference="The secret reference.",
    label=0,
    own_column="secret-cell",
)
SECRET_FINDINGS = {
    "claims": [{"text": "secret claim", "start": 0, "end": 5, "score": 0.1, "links": []}] * 2,
    "fix": {"text": "A secret fix.", "score": 0.9},
    "miscitation": "A secret miscitation.",
}
ALWAYS_HIDDEN = [
    *("secret claim", "faulty-claim", "secret fix", "secret miscitation"),
    *("secret-id", "Secret title", "secret-system", "secret-cell"),
    *(
        "secret note",
        "secret omission",
        "secret comment",
        "ann@example",
        "editor@example",
        "circumstance</span>",
    ),
]
THE_CHECKERS = ["The source lacks this", "secret reference", "nextFlag", "data-left-out"]


def everything_fetched_by(person, campaign, routes):
    """The replies of every route, for every key that could name the campaign's one summary."""
    item = campaign.items.get()
    run = campaign.project.runs.get()
    records = [campaign.project, campaign, item.summary, run, run.metrics.get()]
    records += [run.batch.reading, *item.assignments.all()]
    tails = [(), (2,), (item.key, 2)]
    found = []
    for route, record, tail in ((r, k, t) for r in routes for k in records for t in tails):
        try:
            url = reverse(route, args=[record.key, *tail])
        except NoReverseMatch:
            continue
        reply = person.client.get(url, {"against": "reference"}, follow=True)
        found.append(reply.getvalue().decode())
    return "\n".join(found)


@pytest.fixture
def judged(launch, ann, bob, editor, work):
    """A campaign whose one summary has a verdict, a desk judgment and an annotator's answers."""

    def judged(mode, people):
        campaign = launch([SECRET_ROW], [ann, *people], mode=mode, shows_passages="on")
        Verdict.objects.update(**SECRET_FINDINGS)
        fault = {"note": "A secret note", "error_type": "circumstance"}
        editor.judge(campaign.items.get().summary, 2, "not_backed", **fault)
        editor.decide(campaign.items.get().summary, "mark", texts.TOLLS, note="A secret omission")
        editor.post("start-thread", campaign.items.get().summary, text="A secret comment")
        complete(ann, take(ann, campaign), **fault)
        return campaign

    return judged


@pytest.mark.slow
@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize(
    "mode",
    ["blind", *(pytest.param(m, marks=pytest.mark.slow) for m in ("judge_first", "assisted"))],
)
def test_no_hidden_answer_is_in_anything_that_they_can_fetch(judged, person, mode, role):
    second = person("second", role)
    campaign = judged(mode, [second])
    own = take(second, campaign)
    replies = judge(second, own, 1, "backed").text

    replies += everything_fetched_by(second, campaign, route_names(get_resolver().url_patterns))
    if role.covers(Role.EDITOR):
        replies += "".join(map(str, second.export(with_texts="on")))
    if role is Role.OWNER:
        replies += str(export(second, campaign, "judgments") + export(second, campaign, "labels"))

    assert texts.INVENTED.split()[-1] in replies
    hidden = ALWAYS_HIDDEN + (THE_CHECKERS if mode != "assisted" else [])
    # Those who run the project know who is in it, though not what they said.
    hidden = [each for each in hidden if "@" not in each or role is Role.ANNOTATOR]
    assert [secret for secret in hidden if secret in replies] == []


@pytest.mark.slow
def test_the_same_search_finds_the_answers_when_nothing_is_left_to_judge(judged, owner):
    campaign = judged("blind", [])

    replies = everything_fetched_by(owner, campaign, route_names(get_resolver().url_patterns))

    assert {each for each in ALWAYS_HIDDEN + THE_CHECKERS if each not in replies} <= {"secret-cell"}


def test_a_blind_page_is_the_same_whatever_the_checker_and_others_said(judged, bob):
    assignment = take(bob, judged("blind", [bob]))

    def page():
        html = bob.get("assignment", assignment).text
        return re.sub(r'(csrf\w*"?(?: value)?=)"\w+"', "", html)

    before = page()
    Verdict.objects.all().delete()
    assignment.item.assignments.exclude(pk=assignment.pk).delete()
    assignment.item.summary.sentences.update(
        status="pending", verdict="", score=None, error_type="", judgment="", label=None
    )

    assert page() == before
    assert "<blockquote" in before


def test_passages_are_shown_only_if_the_lead_allows(launch, ann):
    page = ann.get("assignment", take(ann, launch()))

    assert [line.passages for line, _ in page.context["lines"]] == [[], [], []]


def test_assisted_mode_shows_verdicts_and_the_diff_but_fills_nothing_in(launch, ann):
    assignment = take(ann, launch(mode="assisted"))

    page = ann.get("assignment", assignment)

    assert "The source lacks this." in page.text
    assert (page.context["flags"], page.context["unanswered"]) == (1, 3)
    assert ann.get("assignment-diff", assignment).status_code == 200
    assert ann.post("submit", assignment).status_code == 422


def test_an_annotators_diff_is_the_checkers_whatever_the_desk_said(launch, ann, editor):
    assignment = take(ann, launch(mode="assisted"))
    summary = assignment.item.summary
    before = ann.get("assignment-diff-rows", assignment).text

    editor.judge(summary, 2, "backed", quotes="[[0, 11]]")
    editor.decide(summary, "dismiss", texts.TOLLS)
    editor.decide(summary, "mark", texts.ALSO_BACKED)
    editor.add(summary, texts.TICKETS, **texts.place_of(texts.TICKETS))

    assert ann.get("assignment-diff-rows", assignment).text == before
    assert [words for words in ("1 extra", texts.TOLLS, texts.TICKETS) if words not in before] == []


def test_judge_first_shows_disagreements_after_submitting_and_keeps_both_answers(
    launch, owner, ann
):
    campaign = launch(mode="judge_first")
    assignment = take(ann, campaign)
    assert ann.get("assignment-diff", assignment).status_code == 404

    complete(ann, assignment, CARELESS)
    lines = ann.get("assignment", assignment).context["lines"]
    judge(ann, assignment, 2, "not_backed")

    assert [bool(line.opinion) for line, _ in lines] == [False, True, False]
    second = export(owner, campaign, "judgments")[1]
    assert (second["judgment"], second["later_judgment"]) == ("backed", "not_backed")
    assert export(owner, campaign, "labels")[1]["votes"] == {"A01": 1}


def test_an_editor_gets_a_summary_back_once_they_have_judged_it(launch, editor):
    campaign = launch(2, [editor])
    assert editor.listed() == []
    assert "2 summaries are left out" in editor.get("summaries").text

    done = complete(editor, take(editor, campaign))

    assert len(editor.listed()) == 1
    assert editor.get("review", done.item.summary).status_code == 200


def test_annotators_answers_do_not_reach_the_desk_while_the_campaign_runs(launch, editor, ann):
    campaign = launch()
    summary = complete(ann, take(ann, campaign), note="A secret note").item.summary

    pages = [editor.get(route, summary).text for route in ("review", "history", "proof")]

    assert "secret" not in str([*pages, editor.export(), editor.export(table="judgments")])


def test_a_ruling_does_not_show_in_an_annotators_replies(launch, owner, ann, bob):
    campaign = launch()
    own = complete(ann, take(ann, campaign))
    complete(bob, take(bob, campaign), CARELESS)
    owner.post("dispute", campaign, own.item.key, 2, value="backed")

    assert "earlier answer" not in judge(ann, own, 2, "not_backed", note="Still so").text


def test_the_set_up_preview_tells_a_lead_nothing_of_what_they_have_to_judge(launch, owner):
    launch([SECRET_ROW], [owner])

    page = owner.post("new-campaign", **SETTINGS | {"sampling": "by_system", "size": 1, "name": ""})

    assert (page.context["count"], "secret" in page.text) == (0, False)


def test_holding_the_last_summary_within_a_limit_unhides_nothing(launch, editor):
    campaign = launch(3, [editor], limit_per_person=1)

    held = take(editor, campaign)
    assert editor.listed() == []

    complete(editor, held)
    assert len(editor.listed()) == 3


def test_someone_who_has_finished_owes_no_gold(launch, editor):
    known = [labelled(id=f"known-{number}") for number in range(8)]
    campaign = launch(known, [editor], gold_percent=10, sampling="random", size=2)

    work_through(editor, campaign)

    assert campaign.items.filter(use="gold").exists()
    assert len(editor.listed()) == 8


def test_practice_never_uses_what_another_campaign_is_still_asking(launch):
    asking = launch([labelled(id=number) for number in range(20)], sampling="random", size=10)

    teaching = launch(0, sampling="random", size=1, practice="labelled")

    exercises = teaching.items.filter(use="practice").values("summary")
    assert exercises.count() == 5
    assert not asking.items.filter(summary__in=exercises).exists()
