import pytest
from playwright.sync_api import expect

from tests.support import texts
from tests.support.desk import Desk
from tests.support.site import PASSWORD, read_csv
from tests.support.texts import jsonl, row

pytestmark = [pytest.mark.browser, pytest.mark.models]


def create_account(page, link, email):
    page.goto(link)
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def download(page):
    page.get_by_role("navigation").get_by_role("link", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    return read_csv(started.value.path().read_bytes())


def test_a_new_user_goes_from_the_first_start_to_a_csv(new_site, new_page):
    new_site.serve("--no-worker")
    page = new_page()
    create_account(page, new_site.setup_link, "lead@example.com")
    page.get_by_label("Project name").fill("Coast desk")
    page.get_by_role("button", name="Create project").click()

    page.get_by_role("link", name="Paste or upload your own").click()
    rows = jsonl(row(id="a"), row(id="b", summary=""), row(id="c", summary=texts.BACKED))
    page.get_by_label("Drop files here").set_input_files(new_site.file("rows.jsonl", rows))
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Import and check").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    new_site.start("worker")
    expect(page.get_by_text("2 added, 0 already here, 1 rejected")).to_be_visible()
    expect(page.get_by_role("row", name="2 b The summary is empty")).to_be_visible()
    expect(page.get_by_text("2 of 2 summaries checked")).to_be_visible(timeout=600_000)
    expect(page.get_by_text("No worker is running")).to_be_hidden()

    page.get_by_role("link", name="Review this batch").click()
    expect(page.locator(".line", has_text=texts.INVENTED)).to_be_focused()
    page.get_by_text(texts.ALSO_BACKED, exact=True).first.click()
    expect(page.locator("#source mark.quote").first).to_have_text(texts.ALSO_BACKED)
    page.locator(".line-text", has_text=texts.INVENTED).click()
    page.get_by_role("button", name="Not backed").click()
    expect(page.get_by_text("you · saved")).to_be_visible()

    assert [(r["summary_id"], r["verdict"], r["judgment"]) for r in download(page)] == [
        ("a", "backed", ""),
        ("a", "not_backed", "not_backed"),
        ("a", "backed", ""),
        ("c", "backed", ""),
    ]

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("navigation").get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Make a link").click()
    colleague = new_page()
    create_account(
        colleague, page.get_by_label("the link to send").input_value(), "new@example.com"
    )
    expect(colleague.get_by_text("You have joined Coast desk.")).to_be_visible()


def test_a_queue_is_cleared_by_keyboard_alone(open_desk):
    risky = f"{texts.INVENTED} {texts.BACKED} {texts.ALSO_INVENTED}"
    desk: Desk = open_desk(
        row(id="risky", summary=risky),
        row(id="held", summary=texts.SUMMARY),
        row(id="clean", summary=texts.ALSO_BACKED),
    )
    page = desk.page
    expect(page.get_by_text("1 of 3 in the queue")).to_be_visible()
    expect(desk.line(1)).to_be_focused()

    # Judging a flag moves to the next one, and undo comes back.
    desk.press("b")
    expect(desk.line(3)).to_be_focused()
    desk.press("u")
    expect(desk.line(1)).to_be_focused()
    expect(desk.status(1)).to_contain_text("Not backed · checker")

    desk.press("s")
    expect(page.get_by_text("cannot be signed off yet: 2 flags are open")).to_be_visible()

    desk.press("f", "ControlOrMeta+a")
    desk.type("Tolls rise to 4 euros in May.")
    desk.press("Enter")
    expect(desk.status(1)).to_contain_text("Backed · checker")

    desk.press("/")
    desk.type("4 euros")
    desk.press("Enter", "q", "Enter", "b")
    expect(desk.status(1)).to_contain_text("Backed · you · saved")

    page.context.set_offline(True)
    desk.press("Space", "a")
    desk.type("Confirmed by the zoo, says Bob")
    desk.press("Enter")
    expect(desk.status(3)).to_contain_text("Not backed · you · not saved")
    page.context.set_offline(False)
    expect(desk.status(3)).to_contain_text("you · saved")
    expect(desk.line(3)).to_be_focused()

    desk.press("s")
    expect(page.get_by_text("2 of 3 in the queue")).to_be_visible()
    expect(desk.line(2)).to_be_focused()
    desk.press("h")
    desk.type("Ask about the volcano")
    desk.press("Enter")
    expect(page.get_by_text("3 of 3 in the queue")).to_be_visible()
    expect(desk.line(1)).to_be_focused()
    desk.press("s")
    expect(page.get_by_text("1 summary is held")).to_be_visible()

    fixed, _, kept, *held, clean = download(page)
    assert (fixed["sentence"], fixed["revision"]) == ("Tolls rise to 4 euros in May.", "2")
    assert (fixed["judgment"], fixed["judgment_quotes"]) == ("backed", "4 euros")
    assert fixed["judgment_quotes_at"] == "89..96"
    assert (kept["final_verdict"], kept["kept"]) == ("not_backed", "True")
    assert kept["note"] == "Confirmed by the zoo, says Bob"
    assert fixed["signed_off_by"] == clean["signed_off_by"] == "editor@example.com"
    assert {line["signed_off_by"] for line in held} == {""}
    assert desk.export("--revision", "original")[0]["judgment"] == "not_backed"
