"""The web process is killed while people work."""

from urllib.parse import urlsplit

from tests.support.remote import EMAIL, MANY, Remote


def test_a_kill_during_an_import_and_judging_loses_nothing_and_doubles_nothing(site):
    token = site.token_for_admin(EMAIL)
    server = site.serve()
    admin, judge = Remote(site.url, token), Remote(site.url, token)
    judge.start_import(rows=1)

    with judge.judging() as statuses:
        started = admin.start_import()
        server.kill()
        server.wait()
        assert site.query("SELECT MAX(added) FROM exchange_import") < [(MANY,)]
        site.serve("--port", urlsplit(site.url).port)
        admin.assert_imported_once(started)

    assert statuses == {200}
