from django.apps import apps
from django.utils import timezone

from apps.accounts import projects
from apps.accounts.models import AuditEntry, Project
from apps.corpus.models import Source, Summary
from apps.jobs.models import Job, JobState, Lane
from tests.support import texts
from tests.support.texts import jsonl, row


def test_deleting_a_summary_takes_its_notes_and_only_its_own_source(owner, checked):
    doomed, _ = checked(), checked(summary=texts.BACKED)
    owner.judge(doomed, 2, "backed")
    owner.judge(doomed, 2, "not_backed")
    owner.post("hold", doomed, note="A secret")
    owner.post("replace-source", doomed, source="A source of its own.")
    assert "judgments of 1 sentence," in owner.get("delete-summary", doomed).text

    owner.post("delete-summary", doomed)

    assert Summary.objects.count() == 1
    assert [source.text for source in Source.objects.all()] == [texts.SOURCE]
    assert "A secret" not in str(list(AuditEntry.objects.values()))


def test_a_batch_can_be_deleted_while_it_waits_to_be_checked(owner, summary, work):
    task = owner.upload(jsonl(*(row(id=n) for n in range(60))))
    work(Lane.WAITING)
    assert "60 summaries" in owner.get("delete-batch", None, task.batch.key).text

    owner.post("delete-batch", None, task.batch.key)
    work()

    assert list(Summary.objects.all()) == [summary]
    due = Job.objects.filter(available_at__lte=timezone.now())
    assert set(due.values_list("state", flat=True)) == {JobState.DONE}


def test_a_batch_that_was_never_read_takes_its_file_with_it(owner, work):
    task = owner.upload(jsonl(row()))

    owner.post("delete-batch", None, task.batch.key)
    work()

    assert not task.batch.folder.exists()
    assert not Summary.objects.exists()


def test_a_project_goes_only_when_its_name_is_typed_and_then_leaves_nothing(owner, summary, work):
    owner.judge(summary, 2, "backed")
    owner.upload(jsonl(row(id=1), row(summary="")))
    work()
    assert "nothing was deleted" in owner.post("delete-project", name="Coast").text

    owner.post("delete-project", name="Coast desk")

    assert owner.get("review", summary).status_code == 404
    successor = projects.create("Coast desk", by=None)
    work()
    assert list(Project.objects.all()) == [successor]
    for app in ("corpus", "scoring", "review", "exchange"):
        assert not any(model.objects.exists() for model in apps.get_app_config(app).get_models())


def test_rows_that_are_added_again_while_their_batch_waits_to_be_erased_survive(owner, work):
    task = owner.upload(jsonl(row()))
    work()
    owner.post("delete-batch", None, task.batch.key)
    assert owner.listed() == []

    again = owner.paste()
    work()

    assert list(Summary.objects.all()) == [again]
