"""Real workers with the real models, killed and stopped in the middle of their work."""

import os
import signal
from collections import Counter

import pytest

from faithreview.engine.checker.settings import DEFAULT_MODEL
from faithreview.engine.models.hub import fetch
from tests.support.site import eventually, kill_with_workers, workers_of
from tests.support.texts import jsonl, row

pytestmark = pytest.mark.models

SUMMARIES = 48


def statuses(site):
    return Counter(dict(site.query("SELECT status, COUNT(*) FROM corpus_sentence GROUP BY status")))


def start_batch(site):
    """Import a batch of several jobs, and return once the first of them is saved."""
    rows = (
        row(id=n, summary=f"The ferry carried {n} cars. Its crew worked {n} hours on the quay.")
        for n in range(SUMMARIES)
    )
    importer = site.start("import", site.file("rows.jsonl", jsonl(*rows)), "--project", "Coast")
    eventually(lambda: statuses(site)["checked"])
    return importer


def assert_checked_once(site):
    eventually(lambda: not statuses(site)["pending"])
    lines = site.export("Coast")
    assert {line["status"] for line in lines} == {"checked"}
    expected = [(str(n), position) for n in range(SUMMARIES) for position in (1, 2)]
    assert [(line["summary_id"], line["position"]) for line in lines] == expected


def test_a_kill_in_mid_batch_and_a_restart_lose_nothing_and_double_nothing(site):
    server = site.serve()
    importer = start_batch(site)

    importer.kill()
    kill_with_workers(server)
    assert statuses(site)["pending"]
    site.serve()

    assert_checked_once(site)


def test_a_crashed_worker_is_replaced_and_the_batch_finishes(site):
    server = site.serve()
    importer = start_batch(site)

    os.kill(*workers_of(server, "model"), signal.SIGKILL)

    assert importer.wait() == 0
    assert "ended with status -9, and is restarted" in server.log.read_text()
    assert_checked_once(site)


def test_a_worker_that_makes_no_progress_is_killed_at_the_deadline(site):
    server = site.serve(FAITHREVIEW_JOB_DEADLINE="10")
    start_batch(site)

    def frozen_in_a_job():
        if "No progress for 10 seconds" in server.log.read_text():
            return True
        for pid in workers_of(server, "model"):
            os.kill(pid, signal.SIGSTOP)
            if site.query("SELECT id FROM jobs_job WHERE state = 'running' AND lane = 'model'"):
                return True
            os.kill(pid, signal.SIGCONT)
        return False

    eventually(frozen_in_a_job)
    eventually(lambda: "No progress for 10 seconds" in server.log.read_text())

    assert_checked_once(site)


def test_work_that_waits_for_a_missing_model_resumes_once_it_is_there(site):
    folder = site.folder / "models" / "judge"
    site.environment["FAITHREVIEW_MODEL"] = str(folder)
    site.serve()

    done = site.run("import", site.file("a.jsonl", jsonl(row())), "--project", "Coast", status=2)
    assert "Could not get the model" in done.stderr
    assert statuses(site) == {"pending": 3}

    folder.parent.mkdir()
    folder.symlink_to(fetch(DEFAULT_MODEL).folder)
    eventually(lambda: statuses(site) == {"checked": 3})
