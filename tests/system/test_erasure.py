"""What is erased can be found neither in the database nor in the data folder."""

import zipfile

import pytest

from tests.support import texts
from tests.support.remote import Remote, browser, submit
from tests.support.site import PASSWORD, eventually

ROSA = "rosalind.quill@example.org"
ALL_DONE = "SELECT 1 FROM jobs_job WHERE kind = 'remove_leftovers' AND state = 'done'"


@pytest.fixture
def lead(site):
    site.use_word_checker()
    token = site.token_for_admin("lead@example.com")
    site.serve()
    return Remote(site.url, token)


def places_of(site, *words):
    """Each file of the data folder, and each table of a backup, that holds one of the words."""
    site.run("backup", backup := site.folder / "search.zip", "--overwrite")
    found = {}
    for path in [backup, *(site.folder / "home").rglob("*")]:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found |= {f"{path.name}:{name}": archive.read(name) for name in archive.namelist()}
        elif path.is_file():
            found[path.name] = path.read_bytes()
    for table in ("axes_accessattempt", "django_session"):
        found[table] = str(site.query(f"SELECT * FROM {table}")).encode()
    return [
        name for name, content in found.items() if any(w.encode() in content.lower() for w in words)
    ]


def leave_a_backup_as_a_migration_does(site):
    (folder := site.folder / "home/backups").mkdir()
    site.run("backup", folder / "before-corpus.0008.zip")


def test_an_erased_account_leaves_its_judgments_and_nothing_else(site, lead):
    project = f"projects/{lead.project}/"
    lead.add_checked(texts.row())
    summary = f"summaries/{lead.get(f'{project}summaries/')['results'][0]['key']}/"
    link = lead.post(f"{project}invitations/", json={"role": "editor", "only_for": ROSA})["link"]
    submit(browser(site.url), link, password=PASSWORD, password_again=PASSWORD)
    submit(browser(site.url), "/sign-in/", username=ROSA, password="a guess")
    rosa = browser(
        f"{site.url}api/v1/",
        headers={"Authorization": f"Bearer {site.run('token', 'add', ROSA).stdout.strip()}"},
    )
    rosa.post(
        f"{summary}judgments/", json={"serial": 2, "value": "not_backed", "note": "Invented."}
    )
    rosa.post(f"{summary}threads/", json={"text": "I was at the xylophonist's that day."})
    lead.post(f"{summary}threads/", json={"text": "Thanks, @rosalind.quill."})
    lead.http.put(f"{summary}hold/", json={"note": f"Ask {ROSA.upper()}."})
    lead.outcome(lead.post(f"{project}exports/", json={"table": "judgments"}))
    leave_a_backup_as_a_migration_does(site)
    site.run("backup", site.folder / "monday.zip")
    assert len(places_of(site, "rosalind", "xylophonist")) > 8

    site.run("user", "erase", ROSA, "--yes")
    eventually(lambda: site.query(ALL_DONE))

    assert places_of(site, "rosalind", "xylophonist") == []
    [judgment] = lead.get(f"{summary}judgments/")["results"]
    assert (judgment["value"], judgment["note"]) == ("not_backed", "Invented.")
    assert "former member" in str(judgment)
    assert rosa.get("projects/").status_code == 401

    site.stop()
    assert "1 erased account" in site.run("restore", site.folder / "monday.zip", "--replace").stderr
    site.serve()
    eventually(lambda: site.query(ALL_DONE))
    assert places_of(site, "rosalind", "xylophonist") == []


def test_what_is_past_the_retention_period_is_gone_and_the_rest_stays(site, lead):
    project = f"projects/{lead.project}/"
    old = {
        "source": "The quokka left. " * 2000,
        "summary": "A quokka left. A wombat sang.",
        "own": "numbat",
    }
    lead.add_checked(old, {"source": "A bilby.", "summary": ""})
    lead.post(f"{project}check/", json={"source": "A dunnart ran.", "summary": "A dunnart hid."})
    key = lead.get(f"{project}summaries/")["results"][0]["key"]
    lead.post(f"summaries/{key}/threads/", json={"text": "Or a quoll?"})
    lead.outcome(lead.start_export())
    for table in ("corpus_summary", "corpus_batch"):
        site.execute(f"UPDATE {table} SET created_at = '2020-01-01 00:00:00'")
    lead.post(f"{project}check/", json=texts.row(id="new"))
    leave_a_backup_as_a_migration_does(site)
    words = ("quokka", "wombat", "numbat", "bilby", "dunnart", "quoll")

    refused = lead.http.patch(f"{project}settings/", json={"retention_days": 30})
    assert "delete 2 summaries and 1 imported file" in refused.text
    assert all(places_of(site, each) for each in words[3:])
    lead.http.patch(f"{project}settings/", json={"retention_days": 30, "confirm_deletion": True})
    eventually(lambda: site.query(ALL_DONE))

    assert places_of(site, *words) == []
    assert [each["id"] for each in lead.get(f"{project}summaries/?q=ferry")["results"]] == ["new"]
    assert site.query("SELECT state FROM jobs_job WHERE kind = 'apply_retention'") == [("waiting",)]
    assert lead.get("site/")["last_backup"]
