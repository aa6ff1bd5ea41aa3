"""An editor at the review screen."""

from dataclasses import dataclass

from playwright.sync_api import Page, expect

from tests.support.site import PASSWORD, Site

SELECT = """(element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!walker.currentNode.data?.includes(words)) walker.nextNode();
    const node = walker.currentNode, at = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""


@dataclass
class Desk:
    site: Site
    project: str
    page: Page

    def sign_in(self, who):
        self.page.goto(f"{self.site.url}sign-in/?next=/projects/")
        self.page.get_by_label("Email").fill(f"{who}@example.com")
        self.page.get_by_label("Password").fill(PASSWORD)
        self.page.get_by_role("button", name="Sign in").click()

    def open_queue(self):
        self.page.goto(f"{self.site.url}projects/")
        self.page.get_by_role("link", name=self.project, exact=True).click()
        self.page.get_by_role("link", name="Queue", exact=True).click()
        self.page.wait_for_load_state()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def select(self, selector, words):
        self.page.locator(selector).evaluate(SELECT, words)

    def line(self, number):
        return self.page.locator(".line").nth(number - 1)

    def status(self, number):
        return self.line(number).locator(".line-status:visible").first

    @property
    def selected(self):
        return self.page.locator(".line[aria-current]")

    def wait_until_saved(self):
        expect(self.page.locator("#save-state")).to_have_text("All changes saved")

    def export(self, *arguments):
        return self.site.export(self.project, *arguments)
