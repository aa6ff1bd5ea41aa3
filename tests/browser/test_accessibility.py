import pytest
from playwright.sync_api import expect

from tests.support import texts
from tests.support.axe import faults
from tests.support.texts import row

pytestmark = pytest.mark.browser


def test_the_review_screen_is_clean_in_each_of_its_states(open_desk):
    desk = open_desk(row(source=[texts.SOURCE, "Cats pay."], summary=f"In short:\n{texts.SUMMARY}"))
    found = faults(desk.page)
    for keys in (["f"], ["Escape", "a", "Enter"], ["Escape", "q"], ["Enter", "?"], ["Escape", "h"]):
        desk.press(*keys)
        found += faults(desk.page)
    desk.page.context.set_offline(True)
    desk.press("Escape", "b")
    expect(desk.page.locator("#save-state")).to_have_text("1 not saved")

    assert found + faults(desk.page) == []


def test_saves_are_announced(desk):
    desk.press("b")

    expect(desk.page.locator("#announcer[role=status]")).to_have_text("All changes saved")


def test_every_other_page_is_clean(open_desk, new_page):
    desk = open_desk(row(system="alpha"))
    page, found = desk.page, []
    desk.press("f", "ControlOrMeta+a", "Delete", "Enter")
    expect(page.locator(".line")).to_have_count(2)
    summary = page.url.partition("?")[0]
    project = desk.site.url + page.get_by_role("link", name="Home").first.get_attribute("href")[1:]
    for url in [
        *(summary + rest for rest in ("history/", "proof/", "source/", "delete/", "scores/")),
        *(project + rest for rest in ("", "summaries/", "queue/?state=held", "runs/", "export/")),
        *(project + rest for rest in ("settings/", "checker/", "delete/", "add/", "self-test/")),
        *(desk.site.url + rest for rest in ("projects/", "password/", "nowhere/")),
    ]:
        page.goto(url, wait_until="networkidle")
        found += faults(page)

    page.goto(f"{project}add/")
    file = desk.site.file("mixed.jsonl", texts.jsonl(row(id="new"), row(source="")))
    page.get_by_label("Drop files here").set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Import and check").click()
    expect(page.get_by_text("1 of 1 summary checked")).to_be_visible()
    found += faults(page)

    page.goto(f"{project}members/")
    page.get_by_role("button", name="Make a link").click()
    found += faults(page)
    visitor = new_page()
    for url in (page.get_by_label("This is the link").input_value(), desk.site.url):
        visitor.goto(url)
        found += faults(visitor)

    assert found == []
