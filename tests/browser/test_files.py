import re

import pytest
from playwright.sync_api import expect

from tests.support import axe, documents, texts
from tests.support.desk import Desk
from tests.support.site import read_csv

pytestmark = pytest.mark.browser

FILE = """([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


def drop(page, label, name, content):
    transfer = page.evaluate_handle(FILE, [name, list(content)])
    page.get_by_label(label, exact=True).dispatch_event("drop", {"dataTransfer": transfer})


def test_a_dropped_table_is_previewed_mapped_and_imported(desk):
    page = desk.page
    page.get_by_role("link", name="Add", exact=True).click()
    page.wait_for_load_state()

    table = b"memo;gist\nDogs bark.;Dogs bark.\n;Cats purr.\n"
    drop(page, "Drop files here, or choose them", "memos.csv", table)
    expect(page.get_by_role("alert").filter(has_text="no “summary”")).to_be_visible()
    page.get_by_label("gist").select_option("summary")
    expect(page.get_by_role("alert").filter(has_text="no “source”")).to_be_visible()
    page.get_by_label("memo", exact=True).select_option("source")
    expect(page.locator(".sample")).to_contain_text("It will be rejected: the source is empty")
    assert axe.faults(page) == []
    page.get_by_label("System").fill("gpt")
    page.get_by_role("button", name="Import and check").click()

    expect(page.get_by_text("1 added, 0 already here, 1 rejected")).to_be_visible()
    with page.expect_download() as started:
        page.get_by_role("link", name="CSV").click()
    assert [row["gist"] for row in read_csv(started.value.path().read_bytes())] == ["Cats purr."]
    assert desk.export()[-1]["system"] == "gpt"


def test_a_dropped_pdf_is_the_source_and_its_quote_names_the_page(desk):
    page = desk.page
    page.get_by_role("link", name="Add", exact=True).click()
    page.wait_for_load_state()

    drop(page, "Source", "report.pdf", documents.pdf([texts.ALSO_BACKED, texts.BACKED]))
    page.get_by_label("Summary", exact=True).fill(texts.BACKED)
    page.get_by_role("button", name="Check this summary").click()

    expect(desk.line(1).locator("cite")).to_have_text("page 2")


def test_a_paste_outlives_an_expired_sign_in(desk):
    page = desk.page
    page.get_by_role("link", name="Add", exact=True).click()
    page.get_by_label("Source", exact=True).fill("Hens lay eggs.\n\nCows give <milk>.")
    page.get_by_label("Summary", exact=True).fill("Cows give <milk>.")
    page.context.clear_cookies(name=re.compile("session"))

    page.get_by_role("button", name="Check this summary").click()
    expect(page.get_by_label("Source")).to_have_value("Hens lay eggs.\n\nCows give <milk>.")
    assert axe.faults(page) == []
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").click()
    Desk(desk.site, desk.project, opened.value).sign_in("editor")
    opened.value.wait_for_url("**/projects/")
    page.get_by_role("button", name="Send it again").click()

    expect(desk.line(1)).to_contain_text("Cows give <milk>.")


def test_the_api_docs_load_from_this_site_alone(newsroom, new_page):
    page, asked = new_page(), []
    page.on("request", lambda request: asked.append(request.url))

    page.goto(f"{newsroom.url}api/docs/")

    # Swagger UI draws only the routes that are in view.
    expect(page.get_by_text("/api/v1/accounts/{key}/erase/")).to_be_visible()
    assert all(url.startswith(newsroom.url) for url in asked)
