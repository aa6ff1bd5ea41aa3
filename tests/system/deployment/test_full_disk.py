"""One machine with SQLite, whose writes fail for a while."""

from tests.support.remote import EMAIL, MANY, Remote, browser, sign_in, submit
from tests.support.site import eventually, full_disk, workers_of


def test_a_full_disk_is_answered_with_503_and_work_goes_on_once_there_is_room(site):
    token = site.token_for_admin(EMAIL)
    server = site.serve()
    admin, judge, pages = Remote(site.url, token), Remote(site.url, token), browser(site.url)
    sign_in(pages)
    judge.start_import(rows=1)

    with judge.judging() as statuses:
        started = admin.start_import()
        with full_disk(server.pid, *workers_of(server), room=4_000):
            eventually(lambda: 503 in statuses)
            page = submit(pages, "/projects/", name="Refused")
            assert pages.get("/projects/").status_code == 200
            eventually(lambda: "SQLITE_IOERR" in server.log.read_text())
            assert site.query("SELECT MAX(added) FROM exchange_import") < [(MANY,)]
        admin.assert_imported_once(started)

    assert page.status_code == 503
    assert "not saved" in page.text
    assert statuses == {200, 503}
    assert "Refused" not in pages.get("/projects/").text
    assert site.query("PRAGMA integrity_check") == [("ok",)]
