from apps.corpus.models import State
from apps.scoring.models import Configuration, Verdict
from tests.support import texts


def test_moving_the_threshold_changes_flags_without_a_new_check(owner, checked, work, checker):
    summary = checked(summary=texts.BACKED)
    owner.sign_off(summary)
    checker.asked.clear()

    owner.post("checker-settings", threshold=0.95)
    work()

    [line] = owner.export()
    assert (line["verdict"], line["reason"]) == ("not_backed", "The source lacks this.")
    assert line["signed_off_by"] is None
    assert checker.asked == []
    assert [(each["passed"], each["threshold"]) for each in owner.export(table="scores")] == [
        (False, 0.95)
    ]

    owner.post("checker-settings", threshold="")
    work()
    summary.refresh_from_db()
    assert summary.state == State.READY
    assert owner.export()[0]["reason"] is None


def test_a_new_run_reuses_the_verdicts_of_the_same_configuration(owner, summary, work, checker):
    for fast in (True, False):
        owner.post("checker-settings", fast=fast)
        owner.post("start-run", scope="all")
        work()
        current = Verdict.objects.filter(is_current=True, configuration__settings__fast=fast)
        assert current.count() == 3

    assert len(checker.asked) == 6
    assert Configuration.objects.count() == 2


def test_another_model_is_named_and_marked_as_not_calibrated(owner, checked, monkeypatch):
    monkeypatch.setenv("FAITHREVIEW_MODEL", "someone/else")

    summary = checked()

    assert "were not calibrated" in owner.get("checker-settings").text
    proof = owner.get("proof", summary).text
    assert "someone/else@0123456" in proof
    assert "were not calibrated" in proof
