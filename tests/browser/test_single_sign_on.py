import pytest
from playwright.sync_api import expect

from tests.support.axe import faults
from tests.support.desk import Desk
from tests.support.identity import code_for, identity_provider
from tests.support.remote import Remote
from tests.support.servers import free_port
from tests.support.site import PASSWORD, installation

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    port = free_port()
    with (
        identity_provider(
            tmp_path_factory.mktemp("provider"), f"http://127.0.0.1:{port}"
        ) as settings,
        installation(tmp_path_factory.mktemp("office")) as site,
    ):
        site.add_tables()
        token = site.token_for_admin("lead@example.com")
        site.serve(
            "--port", port, "--no-worker", FAITHREVIEW_OIDC_DOMAINS="example.com", **settings
        )
        site.api = Remote(site.url, token, project="Coast")
        yield site


@pytest.fixture
def arrive(office, new_page):
    def arrive(login, url=None):
        page = new_page()
        page.goto(url or office.url)
        page.get_by_role("link", name="Sign in with Coast ID").click()
        page.get_by_label("Login").fill(login)
        page.get_by_role("button", name="Continue").click()
        return page

    return arrive


def expect_signed_in(page, email):
    expect(page.locator(".account summary")).to_have_text(email)


def test_someone_of_the_sites_domain_gets_an_account_with_no_project(office, arrive):
    for _ in range(2):
        page = arrive("rosa@example.com")
        expect_signed_in(page, "rosa@example.com")
        expect(page.get_by_text("You are in no project yet")).to_be_visible()

    trail = [each["message"] for each in office.api.get("site/audit/?limit=500")["results"]]
    assert trail.count("signed in from 127.0.0.1 (single sign-on)") >= 2
    assert "A Name" not in str(office.query("SELECT * FROM socialaccount_socialaccount"))


@pytest.mark.parametrize(
    ("login", "cause"),
    [
        ("stranger@example.org", "has no account here"),
        ("unverified@example.com", "has not verified"),
    ],
)
def test_others_are_told_why_not(office, arrive, login, cause):
    page = arrive(login)

    expect(page.get_by_role("alert").filter(has_text=cause)).to_be_visible()
    assert faults(page) == []
    assert login not in str(office.query("SELECT email FROM accounts_user"))


def test_an_invitation_lets_a_guest_in_and_only_that_guest(office, arrive):
    invitation = {"role": "editor", "only_for": "guest@example.org"}
    link = office.api.post(f"projects/{office.api.project}/invitations/", json=invitation)["link"]
    expect(arrive("other@example.org", link).get_by_text("has no account here")).to_be_visible()

    page = arrive("guest@example.org", link)
    page.get_by_role("button", name="Join as guest@example.org").click()

    expect(page.get_by_role("heading", name="Coast")).to_be_visible()
    office.run("user", "deactivate", "guest@example.org")
    expect(arrive("guest@example.org").get_by_text("This account is deactivated")).to_be_visible()


def test_an_existing_account_is_linked_by_its_password_and_keeps_its_second_factor(
    office, arrive, new_page
):
    page = arrive("lead@example.com")
    expect(page.get_by_text("Sign in with its password once")).to_be_visible()
    page.get_by_label("Email").fill("lead@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect_signed_in(page, "lead@example.com")
    expect_signed_in(arrive("lead@example.com"), "lead@example.com")

    page.goto(f"{office.url}second-factor/")
    page.get_by_role("link", name="Set it up").click()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()
    key, found = page.locator("#key").inner_text(), faults(page)
    page.get_by_label("Authenticator code").fill(code_for(key))
    page.get_by_role("button", name="Turn it on").click()
    recovery = page.locator(".codes code").first.inner_text()

    Desk(office, "", by_password := new_page()).sign_in("lead")
    for visitor, code in ((arrive("lead@example.com"), code_for(key)), (by_password, recovery)):
        visitor.get_by_label("Code").fill(code)
        visitor.get_by_role("button", name="Sign in").click()
        expect_signed_in(visitor, "lead@example.com")
    assert found + faults(page) == []


def test_a_provider_that_is_down_is_named(site, new_page):
    dead = {
        "FAITHREVIEW_OIDC_ISSUER": f"http://127.0.0.1:{free_port()}",
        "FAITHREVIEW_OIDC_CLIENT_ID": "x",
    }
    site.serve("--no-worker", **dead)
    page = new_page()
    page.goto(site.url)

    page.get_by_role("link", name="Sign in with single sign-on").click()

    expect(page.get_by_text("The identity provider cannot be reached")).to_be_visible()
