from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from apps.corpus import intake
from apps.corpus.models import State, Summary
from apps.jobs import presence, retries
from apps.jobs.leases import Lease, LeaseLostError, Step
from apps.jobs.models import Job, JobState, Lane, Worker
from apps.jobs.runner import Runner
from apps.jobs.sweeper import Sweeper, sweep
from apps.scoring import tasks
from apps.scoring.models import Run, Verdict
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.models.downloads import Download
from tests.support import texts


@pytest.fixture
def run(editor, work):
    """Thirty summaries that are imported, and wait in several jobs to be checked."""
    rows = [texts.row(id=str(n), summary=f"{texts.BACKED} Row {n} is here.") for n in range(30)]
    editor.upload(texts.jsonl(*rows))
    work(Lane.WAITING)
    assert Job.objects.due(Lane.MODEL).count() > 1
    return Run.objects.get()


def states():
    return Summary.objects.count_states()


def choke_on(words):
    def choke(cases):
        if any(words in case.summary for case in cases):
            raise ZeroDivisionError("no luck")

    return choke


def abandon_and_sweep(lease):
    Job.objects.filter(pk=lease.job.pk).update(leased_until=timezone.now() - timedelta(seconds=1))
    sweep()


def test_a_pasted_summary_overtakes_a_batch(editor, run, work, checker):
    editor.paste(summary="I was pasted last.")

    work()

    assert checker.asked[0] == "I was pasted last."


def test_one_bad_summary_fails_alone_and_is_never_backed(editor, run, work, checker):
    checker.before_check = choke_on("Row 7 ")

    work()

    assert states() == {State.FLAGGED: 29, State.FAILED: 1}
    failed = [
        (r["status"], r["verdict"], r["final_verdict"]) for r in editor.export(state="failed")
    ]
    assert failed == [("failed", None, None)] * 2
    progress = editor.get("run-progress", run).text
    assert "29 of 30 summaries checked" in progress
    assert "ZeroDivisionError: no luck" in progress


@pytest.mark.parametrize("route", ["retry-run", "recheck"])
def test_a_failed_summary_can_be_tried_again(editor, run, work, checker, route):
    checker.before_check = choke_on("Row 7 ")
    work()
    checker.before_check = lambda _: None

    editor.post(route, run if route == "retry-run" else Summary.objects.get(external_id="7"))

    assert states() == {State.FLAGGED: 29, State.PENDING: 1}
    work()
    assert states() == {State.FLAGGED: 30}
    assert "30 of 30" in editor.get("run-progress", run).text


def test_cancelling_stops_even_the_running_job_and_retry_goes_on(editor, run, work, checker):
    checker.before_check = lambda _: editor.post("cancel-run", run)
    work()
    assert states() == {State.PENDING: 30}
    assert "30 cancelled" in editor.get("run-progress", run).text

    checker.before_check = lambda _: None
    editor.post("retry-run", run)
    work()

    assert states() == {State.FLAGGED: 30}


def test_a_worker_whose_lease_was_taken_over_writes_nothing(run, work):
    slow = Lease.claim(Lane.MODEL, "slow")
    abandon_and_sweep(slow)

    with pytest.raises(LeaseLostError):
        tasks.check.work(slow)

    assert not Verdict.objects.exists()
    work()
    assert Verdict.objects.count() == 60


def test_a_job_that_keeps_killing_its_worker_is_given_up(editor):
    summary = editor.paste()

    for _ in range(retries.MAX_ATTEMPTS):
        Job.objects.update(available_at=timezone.now())
        abandon_and_sweep(Lease.claim(Lane.MODEL, "doomed"))

    assert Job.objects.get().state == JobState.FAILED
    assert "The check failed: The worker stopped" in editor.get("review", summary).text


@pytest.mark.parametrize(
    ("reached", "state"),
    [
        ([1, 2, 3, 4, 5], JobState.WAITING),
        ([4, 4, 4], JobState.FAILED),
        ([4, 1, 2], JobState.FAILED),
    ],
)
def test_only_getting_further_than_before_resets_the_attempts(editor, reached, state):
    editor.paste()

    for done in reached:
        Job.objects.update(available_at=timezone.now())
        lease = Lease.claim(Lane.MODEL, "interrupted")
        lease.beat(Step("Working", done, 10))
        abandon_and_sweep(lease)

    assert Job.objects.get().state == state


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no connection to lose")
@pytest.mark.django_db(transaction=True)
def test_losing_the_database_costs_no_attempt(editor, work, monkeypatch):
    add, cuts = intake.add, list(range(2 * retries.MAX_ATTEMPTS))

    def add_or_disconnect(*arguments, **options):
        if cuts:
            cuts.pop()
            connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        return add(*arguments, **options)

    monkeypatch.setattr(intake, "add", add_or_disconnect)
    task = editor.upload(texts.jsonl(texts.row()))
    work(Lane.WAITING)

    job = Job.objects.get(group=task.batch.job_group)
    assert (job.state, job.attempts, Summary.objects.count()) == (JobState.DONE, 1, 1)


def test_a_job_stopped_for_another_loses_no_attempt(editor):
    editor.paste()
    Lease.claim(Lane.MODEL, "stopped")

    retries.release(Job.objects.all())

    assert Job.objects.values_list("state", "attempts").get() == (JobState.WAITING, 0)


def test_the_sweeper_renews_leases_and_wakes_only_idle_slots(run):
    runner, woken = Runner("me", Lane.MODEL), []
    Sweeper(runner, lambda: woken.append("idle")).look()
    runner.jobs.add(Lease.claim(Lane.MODEL, "me").job.pk)
    Job.objects.running().update(leased_until=timezone.now())

    busy = Sweeper(runner, lambda: woken.append("busy"))
    busy.renew()
    busy.look()

    assert woken == ["idle"]
    assert Job.objects.running().get().leased_until > timezone.now()


def test_an_idle_worker_asks_the_database_only_once_a_job_is_added(
    editor, django_assert_num_queries, django_capture_on_commit_callbacks
):
    woken = []
    sweeper = Sweeper(Runner("me", Lane.MODEL), lambda: woken.append(True))
    sweeper.look()
    with django_assert_num_queries(0):
        sweeper.look()

    with django_capture_on_commit_callbacks(execute=True):
        editor.paste()
    sweeper.look()

    assert woken == [True]


def test_a_sweep_forgets_only_workers_that_are_long_dead(db):
    for name, silence in (("dead", timedelta(hours=2)), ("silent", timedelta(minutes=1))):
        Worker.objects.create(name=name, lane=Lane.MODEL, seen_at=timezone.now() - silence)

    sweep()

    assert Worker.objects.get().name == "silent"


def test_a_second_wake_up_does_not_start_more_jobs_than_there_are_slots(run, checker):
    runner, running = Runner("me", Lane.MODEL), set()

    def wake_again(_):
        runner.drain()
        running.add(Job.objects.running().count())

    checker.before_check = wake_again
    runner.drain()

    assert running == {1}
    assert states() == {State.FLAGGED: 30}


def test_a_failed_download_says_why_and_the_work_resumes(editor, run, work, checker):
    def offline(_):
        raise ModelUnavailableError("The hub could not be reached. Check the connection.")

    checker.before_load = offline
    presence.mark_alive("test", Lane.MODEL)
    work()
    assert "The hub could not be reached. Check the connection." in editor.get("activity").text
    assert states() == {State.PENDING: 30}

    checker.before_load = lambda _: None
    editor.post("activity")
    Runner("test", Lane.MODEL).drain()

    assert states() == {State.FLAGGED: 30}
    assert "is blocked" not in editor.get("activity").text


def test_a_download_shows_on_the_page_and_in_the_log(editor, work, checker, caplog):
    pages = []

    def download(report):
        report(Download("some/model", 120_000_000, 700_000_000))
        pages.append(editor.get("activity").text)

    checker.before_load = download
    presence.mark_alive("test", Lane.MODEL)
    editor.paste()
    work()

    assert "Downloading some/model (MB): 120 of 700" in pages[0]
    assert "Downloading some/model: 120 of 700 MB" in caplog.text


def test_the_page_says_when_work_waits_and_no_worker_is_alive(editor):
    assert "No worker" not in editor.get("activity").text
    editor.paste()
    presence.mark_alive("test", Lane.MODEL)
    assert "No worker" not in editor.get("activity").text

    Worker.objects.update(seen_at=timezone.now() - timedelta(seconds=12))

    assert "No worker is running" in editor.get("activity").text
