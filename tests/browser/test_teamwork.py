import pytest
from playwright.sync_api import expect

from tests.support import texts
from tests.support.axe import faults
from tests.support.desk import Desk
from tests.support.remote import Remote
from tests.support.site import PASSWORD

pytestmark = pytest.mark.browser


@pytest.fixture
def join(newsroom, new_page, desk):
    """Brings a new member into the project, and leaves them on its home page."""
    api = Remote(newsroom.url, newsroom.token, project=desk.project)

    def join(name, role):
        link = api.post(f"projects/{api.project}/invitations/", json={"role": role})["link"]
        page = new_page()
        page.goto(link)
        page.get_by_label("Email").fill(f"{name}@example.com")
        for label in ("Password", "Password again"):
            page.get_by_label(label, exact=True).fill(PASSWORD)
        page.get_by_role("button", name="Create account and join").click()
        page.wait_for_url("**/projects/*/")
        desk.page.reload()
        return Desk(newsroom, desk.project, page)

    return join


def test_two_editors_talk_about_a_sentence_and_hand_the_summary_over(desk, join):
    rosa, page = join("rosa", "editor"), desk.page
    expect(page.get_by_text("None yet.")).to_be_visible()
    desk.press("t")
    desk.type("@ro")
    desk.press("Tab")
    desk.type("is this from the wire?")
    desk.press("Enter")
    expect(desk.line(2).get_by_role("link", name="1 open thread")).to_be_visible()
    page.get_by_role("button", name="Reply").click()
    desk.type("A draft")

    rosa.page.reload()
    rosa.page.get_by_role("link", name="Inbox 1 unread").click()
    found = faults(rosa.page)
    rosa.page.get_by_role("link", name="editor@example.com mentioned you").click()
    rosa.page.get_by_role("button", name="Reply").click()
    rosa.type("No, it is invented.")
    rosa.press("Enter")

    expect(page.get_by_text("No, it is invented.")).to_be_visible()
    expect(page.get_by_label("Your reply")).to_be_focused()
    expect(page.get_by_label("Your reply")).to_have_value("A draft")
    found += faults(page)
    desk.press("Escape")
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator(".thread-link")).to_have_count(0)
    page.get_by_role("button", name="Assign…").click()
    page.get_by_label("Assign to").select_option(label="rosa@example.com")
    page.get_by_label("Due on").fill("2031-05-04")
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(rosa.page.get_by_text("Assigned to you, due 4 May 2031")).to_be_visible()
    rosa.page.get_by_role("link", name="My work").click()
    expect(rosa.page.get_by_role("cell", name="due 4 May 2031")).to_be_visible()
    assert found + faults(rosa.page) == []


def test_a_viewer_reads_and_no_key_changes_anything(desk, join):
    viewer = join("vera", "viewer")
    viewer.page.get_by_role("link", name="Summaries", exact=True).click()
    viewer.page.get_by_role("link", name=texts.BACKED).click()
    expect(viewer.selected).to_contain_text(texts.INVENTED)

    viewer.press("b", "d", "s", "t", "j")

    expect(viewer.selected).to_contain_text(texts.ALSO_BACKED)
    expect(viewer.status(2)).to_contain_text("Not backed")
    expect(viewer.page.get_by_role("button", name="Sign off")).to_be_hidden()
    assert [row["decided_by"] for row in desk.export()] == ["checker"] * 3
