import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import texts
from tests.support.desk import Desk
from tests.support.remote import Remote
from tests.support.site import installation

expect.set_options(timeout=30_000)
numbers = itertools.count(1)


@pytest.fixture(scope="package")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. An error in a script fails the test."""
    contexts, errors = [], []

    def note_policy_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def new_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1360, "height": 860}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", note_policy_breach)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="package")
def newsroom(tmp_path_factory):
    """One running site for the tests that need no fresh one. Each has a project of its own."""
    with installation(tmp_path_factory.mktemp("newsroom")) as site:
        site.add_tables()
        site.use_word_checker()
        site.token = site.token_for_admin("editor@example.com")
        site.add_admin("colleague@example.com")
        site.serve()
        yield site


@pytest.fixture
def open_desk(newsroom, new_page):
    """Imports rows into this test's project, if any are given, and opens its queue."""
    project = f"Desk {next(numbers)}"

    def open_desk(*rows, who="editor", **options):
        if rows:
            Remote(newsroom.url, newsroom.token, project=project).add_checked(*rows)
        desk = Desk(newsroom, project, new_page(**options))
        desk.sign_in(who)
        desk.open_queue()
        return desk

    return open_desk


@pytest.fixture
def desk(open_desk):
    """One summary of three sentences, with the flagged second one selected."""
    return open_desk(texts.row())
