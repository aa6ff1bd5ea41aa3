import random
import re
from pathlib import Path

import pytest

from apps.exchange.tables import CAMPAIGN_TABLES
from faithreview.engine.assessment.vote_files import read_votes
from faithreview.engine.assessment.votes import Report
from faithreview.engine.errors import InputError
from faithreview.engine.files.reader import read_rows
from tests.support import texts
from tests.support.campaigns import (
    CARELESS,
    RIGHT,
    complete,
    export,
    judge,
    labelled,
    rows,
    set_status,
    take,
    work_through,
)


@pytest.fixture
def split(launch, ann, bob):
    """One summary, on whose second sentence two people disagree."""
    campaign = launch()
    work_through(ann, campaign, error_type="extra", note="No volcano in it", quotes="[[0, 11]]")
    work_through(bob, campaign, CARELESS)
    return campaign


def rule(owner, campaign, value, **fields):
    return owner.post("dispute", campaign, campaign.items.first().key, 2, value=value, **fields)


def outcomes(owner, campaign):
    return [(row["label"], row["decided_by"]) for row in export(owner, campaign, "labels")]


def findings(owner, campaign):
    return owner.get("campaign-results", campaign).context["findings"]


def alpha(owner, campaign):
    return findings(owner, campaign).agreement.as_dict()["krippendorff_alpha"]


def test_a_tie_stays_open_until_it_is_adjudicated(split, owner):
    assert outcomes(owner, split) == [(1, "majority"), (None, None), (1, "majority")]

    rule(owner, split, "not_backed")
    assert outcomes(owner, split)[1] == (0, "adjudicator")
    assert export(owner, split, "labels")[1]["error_type"] == "extra"

    rule(owner, split, "")
    assert outcomes(owner, split)[1] == (None, None)


def test_the_adjudicator_overrules_the_majority(launch, owner, ann, bob, cai):
    campaign = launch(reviews_per_summary=3)
    for person, values in ((ann, CARELESS), (bob, CARELESS), (cai, ["not_backed"] * 3)):
        work_through(person, campaign, values)
    assert outcomes(owner, campaign) == [(1, "majority")] * 3

    rule(owner, campaign, "not_backed")

    assert [label for label, _ in outcomes(owner, campaign)] == [1, 0, 1]


def test_the_queue_shows_answers_side_by_side_and_moves_on(launch, owner, ann, bob):
    campaign = launch(2)
    work_through(ann, campaign, note="No volcano in it", quotes="[[0, 11]]")
    work_through(bob, campaign, CARELESS)
    first = owner.get("disputes", campaign).context["first_url"]

    page = owner.client.get(first).text
    second = owner.client.post(first, {"value": "not_backed"}).url
    end = owner.client.post(second, {"value": "backed"}, follow=True)

    assert all(words in page for words in ("ann@", "bob@", "No volcano in it", "“The harbour”"))
    assert second != first
    assert "Every disagreement so far is settled" in end.text


def test_a_summary_is_adjudicated_only_once_it_has_all_its_reviews(launch, owner, ann, bob):
    campaign = launch(reviews_per_summary=3)
    work_through(ann, campaign)
    work_through(bob, campaign, CARELESS)

    assert rule(owner, campaign, "backed").status_code == 404
    owner.post("set-campaign-state", campaign, state="closed")
    assert len(owner.get("disputes", campaign).context["rows"]) == 1


def test_agreement_is_on_the_answers_given_before_adjudication(split, owner, bob):
    before = findings(owner, split).agreement.as_dict()

    rule(owner, split, "not_backed")
    judge(bob, split.participants.get(user=bob.user).assignments.get(), 2, "not_backed")

    assert findings(owner, split).agreement.as_dict() == before
    assert before["raw_agreement"] == pytest.approx(2 / 3)


def test_undefined_agreement_is_named(launch, owner, ann, bob):
    campaign = launch()
    work_through(ann, campaign, CARELESS)
    assert "No shared sentences" in owner.get("campaign", campaign).text

    work_through(bob, campaign, CARELESS)

    page = owner.get("campaign", campaign).text
    assert "100.0%" in page
    assert "undefined: everyone always gave the same answer" in page


def test_closing_puts_final_labels_above_the_checker_and_below_the_desk(
    launch, owner, editor, ann, work
):
    campaign = launch(reviews_per_summary=1)
    summary = complete(ann, take(ann, campaign), ["not_backed", "backed", "backed"]).item.summary
    editor.judge(summary, 3, "not_backed")

    def finals(state):
        owner.post("set-campaign-state", campaign, state=state)
        work()
        return [(row["final_verdict"], row["decided_by"]) for row in editor.export()]

    desk = ("not_backed", "person")
    assert finals("closed") == [("not_backed", "campaign"), ("backed", "campaign"), desk]
    assert finals("open") == [("backed", "checker"), ("not_backed", "checker"), desk]


def test_rulings_and_exclusions_after_closing_reach_the_project(split, owner, editor, work):
    owner.post("set-campaign-state", split, state="closed")
    work()

    rule(owner, split, "backed")
    assert editor.export()[1]["final_verdict"] == "backed"

    for participant in split.participants.all():
        owner.post("set-participant-status", split, participant.key, status="excluded")
    work()
    assert [row["decided_by"] for row in editor.export()] == ["checker", "campaign", "checker"]


@pytest.mark.parametrize(("mode", "labels"), [("blind", 3), ("judge_first", 0), ("assisted", 0)])
def test_only_blind_labels_judge_a_run(launch, owner, ann, work, mode, labels):
    campaign = launch(mode=mode)
    work_through(ann, campaign)
    owner.post("set-campaign-state", campaign, state="closed")
    work()

    page = owner.get("run-accuracy", owner.project.runs.get(), level="sentences")

    assert len(page.context["assessments"][0].observations) == labels


def test_a_stratified_sample_is_weighted_back_to_its_population(launch, owner, ann):
    sound = rows(18, system="sound", summary=f"{texts.BACKED} {texts.ALSO_BACKED} Tolls rise.")
    campaign = launch(sound + rows(2, system="faulty"), sampling="by_system", size=4)
    while assignment := take(ann, campaign):
        is_faulty = assignment.item.stratum == "faulty"
        complete(ann, assignment, ["not_backed" if is_faulty else "backed"] * 3, error_type="extra")

    found = findings(owner, campaign)

    overall, faulty, _ = found.rates
    assert (overall.sentences.hits, overall.sentences.of) == (6, 12)
    assert overall.sentences.estimate.value == pytest.approx(0.1)
    assert overall.summaries.estimate.value == pytest.approx(0.1)
    assert faulty.sentences.estimate.low < faulty.sentences.estimate.value == 1
    assert [(r.name, r.estimate.value) for r in found.by_error_type] == [
        ("not in source", pytest.approx(0.1))
    ]
    assert found.checker.false_passes.estimate.value == pytest.approx(2 / 3)
    assert found.checker.balanced.value == pytest.approx(2 / 3)
    assert {row["weight"] for row in export(owner, campaign, "labels")} == {1, 9}


def test_exports_use_pseudonyms_unless_told_otherwise(split, owner):
    rule(owner, split, "backed")
    card = owner.get("data-card", split).text

    assert "@" not in str([card, export(owner, split, "judgments"), export(owner, split, "labels")])
    named = export(owner, split, "judgments", with_emails="on")
    assert {row["annotator"] for row in named} == {"ann@example.com", "bob@example.com"}


def test_the_data_card_has_guidelines_sampling_mode_counts_and_agreement(launch, owner, ann, bob):
    campaign = launch(rows(4, system="a|b"), sampling="by_system", size=2, guidelines="Be *fair*.")
    work_through(ann, campaign)
    work_through(bob, campaign)

    card = owner.get("data-card", campaign).text

    for fact in ("Be *fair*.", r"| a\|b | 2 | 4 |", "Mode: blind", "4 counted, 0 not counted"):
        assert fact in card
    assert "| Krippendorff's alpha | 1.000" in card


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
@pytest.mark.parametrize("table", ["labels", "judgments"])
def test_every_export_of_votes_gives_the_campaigns_own_agreement(
    launch, owner, ann, bob, cai, tmp_path, table, suffix
):
    campaign = launch(3, reviews_per_summary=3)
    work_through(ann, campaign, error_type="extra")
    work_through(bob, campaign, ["no_claim", "not_backed", "not_backed"], error_type="figure")
    complete(cai, take(cai, campaign), CARELESS)
    judge(cai, take(cai, campaign), 1, "not_backed")
    path = tmp_path / f"out.{suffix}"

    path.write_bytes(owner.post("campaign-export", campaign, table=table, format=suffix).getvalue())

    ours, theirs = findings(owner, campaign).agreement, Report.of(read_votes(path))
    assert theirs.verdict.alpha.value == pytest.approx(ours.verdict.alpha.value)
    assert theirs.error_type.raw.value == ours.error_type.raw.value == 0
    assert (theirs.people, theirs.verdict.sentences) == (3, ours.verdict.sentences)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
def test_final_labels_import_again_as_a_labelled_set(split, owner, tmp_path, suffix):
    rule(owner, split, "not_backed")
    path = tmp_path / f"labels.{suffix}"

    path.write_bytes(owner.post("campaign-export", split, table="labels", format=suffix).getvalue())

    [row] = read_rows(path)
    assert (row.id, row.source.text, row.summary) == ("row-0", texts.SOURCE, texts.SUMMARY)
    assert (row.label, row.sentence_labels) == (False, (True, False, True))


@pytest.mark.parametrize("table", CAMPAIGN_TABLES)
def test_the_guide_names_every_column(launch, owner, ann, table):
    guide = Path(__file__).parents[3].joinpath("docs/exports.md").read_text("utf-8")
    campaign = launch(reviews_per_summary=1, asks_omissions="on")
    assignment = take(ann, campaign)
    ann.call("POST", "own-omissions", assignment, body={"nothing_missing": True})
    complete(ann, assignment)

    assert set(export(owner, campaign, table)[0]) <= set(re.findall(r"`(\w+)`", guide))


def test_the_users_own_columns_do_not_pass_for_ours(launch, owner, ann, bob, tmp_path):
    campaign = launch(rows(1, Status="draft", Annotator="someone"))
    work_through(ann, campaign)
    work_through(bob, campaign)

    exported = export(owner, campaign, "judgments")
    (tmp_path / "out.jsonl").write_bytes(texts.jsonl(*exported))

    assert exported[0]["imported_Status"] == "draft"
    assert Report.of(read_votes(tmp_path / "out.jsonl")).verdict.sentences == 3


def test_labels_that_would_come_back_incomplete_are_refused(launch, owner, ann, tmp_path):
    campaign = launch(rows(2, source="A long source. " * 3000))
    work_through(ann, campaign)
    by_label = sorted(export(owner, campaign, "labels"), key=lambda row: row["label"])
    (tmp_path / "sorted").write_bytes(texts.jsonl(*by_label))
    (tmp_path / "cut").write_bytes(
        owner.post("campaign-export", campaign, format="xlsx").getvalue()
    )

    with pytest.raises(InputError, match="Sort the rows"):
        list(read_rows(tmp_path / "sorted"))
    assert all("was cut to fit" in row.cause for row in read_rows(tmp_path / "cut"))


def test_the_card_counts_only_work_as_skipped_or_excluded(launch, owner, ann, bob):
    campaign = launch([labelled(id="known"), *rows(3)], practice="planted", gold_percent=50)
    for person in (ann, bob):
        while given := take(person, campaign):
            if given.is_practice or person is bob:
                person.post("skip", given, reason="No time")
            else:
                complete(person, given)
    work, gold = (campaign.items.filter(use=use).count() for use in ("work", "gold"))

    set_status(owner, campaign, ann, "excluded")

    card = owner.get("data-card", campaign).text
    assert (work, gold) == (3, 1)
    assert "| 0 counted, 0 not counted, 3 skipped, 3 excluded |" in card
    assert "0 exercises submitted and 10 skipped" in card
    assert "which came to 1 review," in card


def test_one_persons_answer_is_no_majority(launch, owner, ann):
    campaign = launch()
    work_through(ann, campaign)

    card = owner.get("data-card", campaign).text

    assert "| Labelled by majority | 0 |\n| Labelled by one person alone | 3 |" in card
    assert outcomes(owner, campaign) == [(1, "single_vote"), (0, "single_vote"), (1, "single_vote")]


def test_the_exports_give_the_cards_own_intervals(launch, owner, ann, bob, tmp_path):
    campaign, chance = launch(8, [bob, ann]), random.Random(1)
    for person in (ann, bob):
        while given := take(person, campaign):
            complete(person, given, chance.choices(RIGHT, k=3))
    ours = findings(owner, campaign).agreement.as_dict()

    for table in ("labels", "judgments"):
        (tmp_path / table).write_bytes(texts.jsonl(*export(owner, campaign, table)))
        theirs = Report.of(read_votes(tmp_path / table))
        low, high = theirs.as_dict()["intervals"]["krippendorff_alpha"]
        assert [low, high] == pytest.approx(ours["intervals"]["krippendorff_alpha"])
        assert f"({low:.3f} to {high:.3f})" in owner.get("data-card", campaign).text
        assert theirs.busiest_pairs[0][0].kappa_in_words in owner.get("campaign", campaign).text


def test_an_answer_changed_after_submitting_reaches_the_figures(split, owner, bob):
    assert alpha(owner, split) < 1

    judge(bob, split.participants.get(user=bob.user).assignments.get(), 2, "not_backed")

    assert alpha(owner, split) == 1


def test_an_answer_changed_after_a_ruling_counts_once_that_is_withdrawn(split, owner, bob):
    rule(owner, split, "not_backed")
    judge(bob, split.participants.get(user=bob.user).assignments.get(), 2, "not_backed")
    assert export(owner, split, "labels")[1]["votes"] == {"A01": 0, "A02": 1}
    assert alpha(owner, split) < 1

    rule(owner, split, "")

    assert alpha(owner, split) == 1
    assert export(owner, split, "labels")[1]["votes"] == {"A01": 0, "A02": 0}
    assert {row["later_judgment"] for row in export(owner, split, "judgments")} == {None}


def test_a_disagreement_on_the_error_type_is_settled_only_by_choosing_one(launch, owner, ann, bob):
    campaign = launch()
    work_through(ann, campaign, error_type="extra")
    work_through(bob, campaign, error_type="figure")

    refused = rule(owner, campaign, "not_backed", note="Both have a point")
    assert "split on the error type" in refused.text
    assert "Both have a point" in refused.text
    assert owner.get("disputes", campaign).context["unruled"] == 1

    rule(owner, campaign, "not_backed", error_type="figure")
    assert owner.get("disputes", campaign).context["unruled"] == 0
    assert export(owner, campaign, "labels")[1]["error_type"] == "figure"

    campaign.items.get().rulings.update(error_type="")
    assert "tie on the error type" in owner.get("disputes", campaign).text
    assert owner.get("disputes", campaign).context["unruled"] == 1


def test_marking_an_answer_unsure_after_submitting_is_no_change_of_mind(launch, owner, ann):
    campaign = launch(mode="judge_first")
    done = complete(ann, take(ann, campaign))

    reply = judge(ann, done, 1, "backed", unsure="true")

    assert "earlier answer" not in reply.text
    assert export(owner, campaign, "judgments")[0]["later_judgment"] is None
