import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import axe, texts
from tests.support.desk import Desk
from tests.support.site import PASSWORD

pytestmark = pytest.mark.browser


def start_campaign(lead, name, *boxes, practice="None"):
    page = lead.page
    page.get_by_role("link", name="Campaigns", exact=True).click()
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Reviews per summary").fill("2")
    page.get_by_label("Practice round").select_option(label=practice)
    for box in boxes:
        page.get_by_label(box).check()
    expect(page.locator("#plan")).to_contain_text("at least 2 people")
    assert axe.faults(page) == []
    page.get_by_role("button", name="Start the campaign").click()
    page.get_by_role("button", name="Make a link").click()
    return page.get_by_label("the link to send").input_value()


def join(lead, page, link, name):
    page.goto(link)
    page.get_by_label("Email").fill(f"{name}@example.com")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account and join").click()
    page.get_by_role("button", name="Start").click()
    return Desk(lead.site, lead.project, page)


def arrive_at(annotator, heading):
    expect(annotator.page.get_by_role("heading", level=1)).to_have_text(heading)
    expect(annotator.selected).to_be_focused()


def download(page, table):
    page.get_by_label(table).check()
    page.get_by_label("JSONL").check()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download", exact=True).click()
    return [json.loads(line) for line in started.value.path().read_text("utf-8").splitlines()]


def test_three_people_take_a_campaign_from_the_invite_to_the_export(open_desk, new_page):
    lead = open_desk(texts.row(id="1"), texts.row(id="2"))
    link = start_campaign(lead, "Ferry study")
    ann, bob = (join(lead, new_page(), link, name) for name in ("ann", "bob"))

    arrive_at(ann, "Summary 1")
    assert axe.faults(ann.page) == []
    ann.press("b", "s")
    expect(ann.page.locator("#refusal")).to_have_text("Answer every sentence before you submit.")
    ann.page.context.set_offline(True)
    ann.press("w", "n", "b")
    expect(ann.status(2)).to_contain_text("not saved")
    ann.page.context.set_offline(False)
    ann.wait_until_saved()
    ann.press("s")
    arrive_at(ann, "Summary 2")
    ann.press("b", "n", "b", "s")
    expect(ann.page.get_by_text("You have finished")).to_be_visible()
    assert axe.faults(ann.page) == []

    arrive_at(bob, "Summary 1")
    bob.page.reload()
    expect(bob.status(2)).to_have_text("Not answered")
    bob.press("b", "b", "b", "s")
    arrive_at(bob, "Summary 2")
    bob.press("b", "n", "b", "s")
    expect(bob.page.get_by_text("You have finished")).to_be_visible()

    page = lead.page
    for tab in ("People", "Results", "Settings", "Overview"):
        page.get_by_label("Views of this campaign").get_by_role("link", name=tab).click()
        assert axe.faults(page) == []
    expect(page.get_by_role("row", name="Raw agreement")).to_contain_text("83.3%")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Adjudicate", exact=True).click()
    page.get_by_role("link", name="Start adjudicating").click()
    expect(page.locator(".answers li")).to_have_text([re.compile("bob"), re.compile("unsure")])
    assert axe.faults(page) == []
    lead.press("c")
    lead.type("No volcano")
    lead.press("Enter", "n")
    expect(page.get_by_text("Every disagreement so far is settled")).to_be_visible()

    page.get_by_label("Views of this campaign").get_by_role("link", name="Export").click()
    labels, judgments = download(page, "Final labels"), download(page, "Judgments")
    assert [row["label"] for row in labels] == [1, 0, 1] * 2
    assert [row["note"] for row in labels if row["decided_by"] == "adjudicator"] == ["No volcano"]
    assert [row["annotator"] for row in judgments] == (["A01"] * 3 + ["A02"] * 3) * 2
    assert all(row["active_seconds"] > 0 for row in judgments if row["position"] == 1)
    card = lead.site.run(
        "export", "--project", lead.project, "--campaign", "Ferry study", "--table", "card"
    )
    assert "| Labelled by an adjudicator | 1 |" in card.stdout


def test_two_annotators_mark_omissions_by_key_and_mouse_and_the_lead_counts_them(
    open_desk, new_page
):
    lead = open_desk(texts.row())
    link = start_campaign(lead, "Coverage study", "Also ask what important points")
    ann, bob = (join(lead, new_page(), link, name) for name in ("cleo", "dan"))
    marked = ann.page.locator("#marked-passages .passage")

    arrive_at(ann, "Summary 1")
    ann.press("b", "n", "b", "s")
    expect(ann.page.locator("#omissions-refusal")).to_contain_text("before you submit")
    ann.page.context.set_offline(True)
    ann.press("l", "j", "Enter", "Shift+L")
    ann.type("<b>Sales</b>")
    ann.press("Enter")
    ann.select("#source", "Tolls rise")
    ann.page.get_by_role("button", name="Mark a passage").click()
    expect(ann.page.locator("#omissions-delivery")).to_have_text("not saved")
    ann.page.context.set_offline(False)
    ann.wait_until_saved()
    ann.page.reload()
    expect(marked).to_have_text(["“The operator sold 620 tickets.”", "“Tolls rise”"])
    assert axe.faults(ann.page) == []
    ann.page.locator("#marked-passages").get_by_role("button", name="Remove").first.click()
    expect(marked).to_have_count(1)
    ann.press("u", "e")
    expect(ann.page.locator("#omissions-refusal")).to_contain_text("Remove it first")
    ann.press("s")
    expect(ann.page.get_by_text("You have finished")).to_be_visible()

    bob.page.reload()
    arrive_at(bob, "Summary 1")
    expect(bob.page.locator("#marked-passages li, mark.own-omission")).to_have_count(0)
    bob.press("b", "n", "b", "e")
    expect(bob.page.locator("#summary-state")).to_have_text("ready to submit")
    bob.select("#source", "Tolls rise to 4 euros")
    bob.press("l", "s")
    expect(bob.page.get_by_text("You have finished")).to_be_visible()

    page = lead.page
    page.get_by_role("link", name="Omissions").click()
    expect(page.locator(".marked-item li > b")).to_have_text(["2 of 2", "1 of 2"])
    expect(page.locator(".marked-item blockquote").first).to_have_text("“Tolls rise”")
    expect(page.locator(".marked-item li").last).to_contain_text("<b>Sales</b>")
    assert axe.faults(page) == []


@pytest.mark.models
def test_keys_ask_for_required_parts_and_the_checker_speaks_after_submitting(open_desk, new_page):
    lead = open_desk(texts.row())
    link = start_campaign(lead, "Strict", "Judge first", "needs an error type", "needs a quote")
    cai = join(lead, new_page(), link, "cai")
    arrive_at(cai, "Summary 1")

    cai.press("n", "Enter")
    expect(cai.page.locator("#refusal")).to_have_text("Choose an error type.")
    cai.page.get_by_label("Error type").select_option("figure")
    cai.press("Enter", "n", "e", "Enter", "b", "Enter")
    cai.wait_until_saved()
    expect(cai.line(3).locator("#own-quotes")).to_contain_text(texts.ALSO_BACKED)
    expect(cai.page.get_by_text("The checker")).to_have_count(0)
    cai.press("s")

    expect(cai.page.locator(".opinion")).to_have_text([re.compile(r"The checker:\s+Backed")])
    expect(cai.selected).to_contain_text(texts.BACKED)
    cai.press("b", "Enter")
    expect(cai.status(1)).to_contain_text("your earlier answer, “not backed”, is kept too")
    cai.page.get_by_role("link", name="Diff").click()
    expect(cai.page.locator(".chunk.extra")).to_contain_text("volcano")


def test_practice_gives_feedback_and_a_summary_can_be_skipped(open_desk, new_page):
    lead = open_desk(texts.row())
    link = start_campaign(lead, "Lessons", practice="Planted cases that come with faithreview")
    dee = join(lead, new_page(), link, "dee")
    arrive_at(dee, "Practice 1")

    dee.press(*"b" * dee.page.locator(".line").count(), "s")

    expect(dee.selected).to_contain_text("It changes a number")
    dee.press("s")
    arrive_at(dee, "Practice 2")
    dee.press("h")
    dee.type("Not my field")
    dee.press("Enter")
    arrive_at(dee, "Practice 3")


def test_the_lead_chooses_an_error_type_and_learns_what_is_missing(open_desk, new_page):
    lead = open_desk(texts.row(id="1"), texts.row(id="2"))
    page, link = lead.page, start_campaign(lead, "Short-handed", "needs an error type")
    page.reload()
    expect(page.get_by_label("the link to send")).to_have_count(0)
    for name, error_type in (("eve", "extra"), ("fay", "figure")):
        annotator = join(lead, new_page(), link, name)
        arrive_at(annotator, "Summary 1")
        annotator.press("b", "n")
        annotator.page.get_by_label("Error type").select_option(error_type)
        annotator.press("Enter", "b", "s")
        arrive_at(annotator, "Summary 2")
    annotator.press("h")
    annotator.type("Not my field")
    annotator.press("Enter")
    expect(annotator.page.get_by_text("You have finished")).to_be_visible()

    page.get_by_role("link", name="Adjudicate", exact=True).click()
    page.get_by_role("link", name="Start adjudicating").click()
    page.wait_for_load_state()
    lead.press("n")
    expect(page.get_by_text("split on the error type")).to_be_visible()
    expect(page.get_by_label("Error type")).to_be_focused()
    page.get_by_label("Error type").select_option("extra")
    lead.press("Enter", "n")
    expect(page.get_by_text("Every disagreement so far is settled")).to_be_visible()

    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#shortfall")).to_contain_text("add at least 1 more person")
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_text("It was closed with 2 reviews missing")).to_be_visible()
    assert axe.faults(page) == []
