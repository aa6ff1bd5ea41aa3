"""The site behind nginx with HTTPS, set up with the block in docs/deploying.md."""

import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from django.urls import get_resolver, reverse

from tests.support import servers
from tests.support.remote import EMAIL, Remote, browser, sign_in, submit
from tests.support.site import Site
from tests.support.texts import SOURCE, jsonl, row

CHECKOUT = Path(__file__).parents[3]


def documented_block(outside, inside, plain):
    manual = (CHECKOUT / "docs/deploying.md").read_text()
    [block] = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    block = block.replace("listen 443", f"listen 127.0.0.1:{outside}")
    block = block.replace("listen 80", f"listen 127.0.0.1:{plain}").replace("/var/log/nginx/", "")
    return block.replace(":8000", f":{inside}").replace("/etc/ssl/review/", "")


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("proxied"))
    outside, site.port = servers.free_port(), servers.free_port()
    site.environment |= {
        "FAITHREVIEW_URL": f"https://localhost:{outside}",
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    block = documented_block(outside, site.port, servers.free_port())
    with servers.nginx(site.folder, outside, block):
        site.trust = ssl.create_default_context(cafile=site.folder / "cert.pem")
        site.token = site.token_for_admin(EMAIL)
        try:
            site.serve("--port", site.port)
            yield site
        finally:
            site.stop()


def visitor(site, address="127.0.0.1", **options):
    transport = httpx.HTTPTransport(verify=site.trust, local_address=address)
    return browser(site.url, transport=transport, **options)


def test_signing_in_sets_secure_cookies_and_forms_work(proxied):
    client = visitor(proxied)

    reply = sign_in(client)

    assert reply.status_code == 302
    assert "max-age=" in reply.headers["Strict-Transport-Security"]
    assert [cookie.secure for cookie in client.cookies.jar] == [True, True]
    assert submit(client, "/projects/", name="Coast").status_code == 302
    assert client.get("/static/css/site.css").status_code == 200


def test_a_form_sent_from_another_site_is_refused(proxied):
    client = visitor(proxied)
    sign_in(client)
    data = {"csrfmiddlewaretoken": client.cookies["faithreview_csrf"], "name": "Forged"}

    reply = client.post("/projects/", data=data, headers={"Origin": "https://other.example.com"})

    assert reply.status_code == 403


def test_a_large_upload_gets_through_and_links_lead_to_the_proxy(proxied):
    admin = Remote(proxied.url, proxied.token, verify=proxied.trust)
    content = jsonl(*(row(id=n, source=f"{SOURCE} " * 2_000) for n in range(40)))
    assert len(content) > 10 * 1024**2

    started = admin.upload(content)

    assert started["job"]["url"].startswith(proxied.url)
    admin.assert_imported_once(started, rows=40)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has more loopback addresses.")
def test_wrong_passwords_lock_out_one_visitor_whatever_address_they_claim(proxied):
    for attempt in range(5):
        claim = {"X-Forwarded-For": f"127.0.1.{attempt}"}
        sign_in(visitor(proxied, "127.0.0.2", headers=claim), "a wrong password")

    assert sign_in(visitor(proxied, "127.0.0.2")).status_code == 429
    assert sign_in(visitor(proxied, "127.0.0.3")).status_code == 302


def links_with(secret):
    """The address of every page that takes a token."""
    for name, (forms, *_) in get_resolver().reverse_dict.items():
        [(_, parameters), *_] = forms
        if isinstance(name, str) and "token" in parameters:
            yield reverse(name, kwargs=dict.fromkeys(parameters, secret))


def test_the_proxy_logs_no_link_even_while_the_site_is_down(tmp_path):
    outside, plain = servers.free_port(), servers.free_port()
    links = list(links_with("TheSecret"))
    assert len(links) >= 4

    with servers.nginx(tmp_path, outside, documented_block(outside, servers.free_port(), plain)):
        trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
        secure = browser(f"https://localhost:{outside}", verify=trust)
        for link in links:
            assert secure.get(link).status_code == 502
            assert secure.get("/sign-in/", params={"next": link}).status_code == 502
            assert browser(f"http://localhost:{plain}").get(link).status_code == 301
            assert browser(f"http://localhost:{outside}").get(link).status_code == 400
        secure.get("/projects/", params={"q": "TheSecret"})

    logs = {log.name: log.read_text() for log in tmp_path.glob("*.log")}
    assert [name for name, text in logs.items() if "TheSecret" in text] == []
    assert "/projects/" in logs["review.log"]


def test_a_link_is_not_passed_on_as_the_referrer_of_its_pages_files(proxied):
    assert visitor(proxied).get("/join/any/").headers["Referrer-Policy"] == "strict-origin"


def test_the_health_check_answers_plain_http_from_inside(proxied):
    assert browser(f"http://127.0.0.1:{proxied.port}").get("/healthz").json() == {"status": "ok"}


def test_djangos_deployment_check_finds_nothing(site):
    done = subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"],
        env=site.environment | {"FAITHREVIEW_URL": "https://review.example.com"},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
