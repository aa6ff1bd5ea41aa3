import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import Role
from apps.corpus.models import State
from apps.review.models import Judgment
from tests.support import texts


def test_a_judgment_decides_the_sentence_and_clearing_it_gives_it_back(editor, summary):
    assert "you · saved" in editor.judge(summary, 2, "backed").text
    summary.refresh_from_db()
    assert (summary.state, summary.open_flags) == (State.READY, 0)

    editor.judge(summary, 2, "cleared")

    line = editor.export()[1]
    assert (line["judgment"], line["judged_by"]) == (None, None)
    assert (line["final_verdict"], line["decided_by"]) == ("not_backed", "checker")
    assert Judgment.objects.count() == 2


def test_resent_and_delayed_copies_change_nothing(editor, summary):
    first = {"key": uuid.uuid4(), "replaces": ""}

    replies = [
        editor.judge(summary, 2, "backed", **first),
        editor.judge(summary, 2, "backed", **first),
        editor.judge(summary, 2, "not_backed"),
        editor.judge(summary, 2, "backed", **first),
    ]

    assert [reply.status_code for reply in replies] == [200] * 4
    assert editor.export()[1]["judgment"] == "not_backed"
    assert Judgment.objects.count() == 2


def test_a_delayed_copy_does_not_reopen_a_sign_off(editor, summary):
    first = {"key": uuid.uuid4(), "replaces": ""}
    editor.judge(summary, 2, "backed", **first)
    editor.sign_off(summary)

    editor.judge(summary, 2, "backed", **first)

    assert editor.export()[0]["signed_off_by"] == "editor@example.com"


def test_the_second_editor_is_told_and_can_then_replace_the_first(editor, colleague, summary):
    editor.judge(summary, 2, "backed")

    told = colleague.judge(summary, 2, "not_backed", replaces="")

    assert told.status_code == 409
    assert "editor@example.com" in told.text
    assert editor.export()[1]["judgment"] == "backed"
    assert colleague.judge(summary, 2, "not_backed").status_code == 200


@pytest.mark.django_db(transaction=True)
def test_of_editors_who_judge_at_once_exactly_one_is_first(person, summary):
    editors = [person(f"editor{n}", Role.EDITOR) for n in range(6)]

    def judge(editor):
        try:
            return editor.judge(summary, 2, "backed", replaces="").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(editors)) as pool:
        assert sorted(pool.map(judge, editors)) == [200] + [409] * 5


def test_a_judgment_is_saved_only_as_the_person_who_made_it(editor, colleague, summary):
    assert colleague.judge(summary, 2, "backed", user=editor.user.key).status_code == 403
    assert not Judgment.objects.exists()


def test_an_id_cannot_stand_for_two_judgments(editor, summary):
    key = uuid.uuid4()
    editor.judge(summary, 1, "backed", key=key)

    assert editor.judge(summary, 2, "backed", key=key).status_code == 422


def test_a_late_judgment_of_a_replaced_sentence_is_kept_and_told_so(editor, colleague, summary):
    colleague.post("fix", summary, 1, text="The ferry returned.")

    reply = editor.judge(summary, 1, "not_backed", note="Too late")

    assert (reply.status_code, "only in its history" in reply.text) == (422, True)
    assert "Too late" in editor.get("history", summary).text


def test_a_line_marked_as_no_claim_has_no_final_verdict(editor, summary):
    editor.judge(summary, 2, "no_claim")

    line = editor.export()[1]
    assert (line["status"], line["judgment"], line["final_verdict"]) == ("no_claim", None, None)
    assert editor.sign_off(summary).status_code == 200


def test_a_note_alone_leaves_the_flag_open(editor, summary):
    editor.judge(summary, 2, "cleared", note="Ask the author.")

    summary.refresh_from_db()
    assert summary.open_flags == 1
    assert editor.export()[1]["note"] == "Ask the author."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"value": "maybe"}, "valid choice"),
        ({"quotes": "[[0, 9999]]"}, "within the text"),
        ({"quotes": "[[5, 5]]"}, "within the text"),
        ({"spans": "[[-1, 3]]"}, "within the text"),
        ({"spans": "[[1.5, 3]]"}, "list of [start, end]"),
        ({"spans": "[" * 5000}, "list of [start, end]"),
        ({"kept": "true"}, "say why in a note"),
        ({"value": "backed", "error_type": "figure"}, "not backed has a fault"),
        ({"note": "x" * 5001}, "at most 5000"),
    ],
)
def test_a_malformed_judgment_is_refused_with_the_cause(editor, summary, fields, message):
    reply = editor.judge(summary, 2, **{"value": "not_backed"} | fields)

    assert (reply.status_code, Judgment.objects.count()) == (422, 0)
    assert message in reply.text


def test_a_quote_cannot_cross_the_parts_of_a_source(editor, work):
    editor.upload(texts.jsonl(texts.row(source=["Dogs bark.", "Cats purr."])))
    work()
    summary = editor.project.summaries.get()

    assert editor.judge(summary, 1, "backed", quotes="[[5, 16]]").status_code == 422
    assert editor.judge(summary, 1, "backed", quotes="[[12, 16]]").status_code == 200


def test_judging_and_the_screen_take_a_fixed_number_of_queries(editor, checked):
    counts = []
    for length in (3, 60):
        summary = checked(summary=" ".join(f"Line {n} is here." for n in range(length)))
        for serial in range(2, length):
            editor.judge(summary, serial, "backed")
        with CaptureQueriesContext(connection) as judging:
            editor.post("judge", summary, 1, key=uuid.uuid4(), value="backed", quotes="[[0, 3]]")
        counts.append(len(judging))
        with CaptureQueriesContext(connection) as screen:
            editor.get("review", summary)
        counts.append(len(screen))

    assert counts[:2] == counts[2:]
    assert max(counts) <= 28
