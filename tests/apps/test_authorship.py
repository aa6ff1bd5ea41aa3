"""A person's verdict, note and quotes stay theirs, whatever a colleague does next."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from apps.corpus.models import State
from apps.review.chains import chain_of
from apps.review.models import Judgment
from tests.support import editors, texts
from tests.support.editors import COST, COUNCIL, FIXED, amend, items, undo, undo_edit

A, B = "editor@example.com", "colleague@example.com"


@pytest.fixture
def refit(checked):
    """Its first sentence is flagged, and its second refers back to the first."""
    return checked(source=editors.SOURCE, summary=editors.SUMMARY)


def columns(person, position, *names):
    return tuple(person.export()[position - 1][name] for name in names)


def history(person, summary):
    return [item.partition(" UTC ")[2] for item in items(person.get("history", summary))]


def test_a_note_and_a_quote_leave_a_colleagues_verdict_and_note_theirs(editor, colleague, refit):
    amend(colleague, refit, 1, value="not_backed", note="It is 4.1.")

    amend(editor, refit, 1, note="Asking the desk.")
    amend(editor, refit, 1, quotes=[COST])

    names = ("judged_by", "note", "note_by", "judgment_quotes_by")
    assert columns(editor, 1, *names) == (B, "It is 4.1.", B, A)
    [other] = editor.export()[0]["other_answers"]
    assert (other["by"], other["judgment"], other["note"]) == (A, None, "Asking the desk.")
    assert [
        (row["author"], row["action"], row["judged_by"], row["is_current"])
        for row in editor.export(table="judgments")
    ] == [(B, "judge", B, True), (A, "annotate", None, False), (A, "annotate", None, False)]
    assert [event.partition(" The refit")[0] for event in history(editor, refit)[:3]] == [
        f"{A} attached a quote",
        f"{A} added a note",
        f"{B} judged a sentence Not backed",
    ]


@pytest.mark.parametrize("value", ["not_backed", "cleared"])
def test_what_a_program_sends_back_of_a_colleagues_words_stays_theirs(
    editor, colleague, refit, value
):
    key = amend(colleague, refit, 1, value="not_backed", note="It is 4.1.", quotes=[COST])
    body = {"serial": 1, "replaces": str(key), "note": "It is 4.1.", "quotes": [COST, COUNCIL]}

    made = editor.call("POST", "judgments", refit, body=body | {"value": value}).json()

    assert (made["value"], made["author"], made["note_author"]) == ("not_backed", B, B)
    assert (made["quote_authors"], made["made_by"], made["action"]) == ([B, A], A, "annotate")
    assert [(each["author"], each["note"]) for each in made["answers"]] == [
        (B, "It is 4.1."),
        (A, None),
    ]
    assert editor.call("GET", "judgments", refit).json()["results"][-1] == made


def test_a_program_can_agree_with_a_colleague_or_reopen_the_sentence(editor, colleague, refit):
    key = amend(colleague, refit, 1, value="not_backed", error_type="figure")
    body = {"serial": 1, "replaces": str(key), "value": "not_backed", "note": "Quite."}

    made = editor.call("POST", "judgments", refit, body=body | {"gives_verdict": True}).json()
    assert (made["author"], made["error_type"]) == (A, "figure")

    colleague.judge(refit, 1, "cleared")
    assert columns(editor, 1, "decided_by", "judged_by") == ("checker", None)


def test_keeping_takes_a_reason_of_ones_own_and_the_objection_stays(editor, colleague, refit):
    amend(colleague, refit, 1, value="not_backed", note="It is 4.1.")

    borrowed = editor.judge(refit, 1, "not_backed", kept="true", note="It is 4.1.")
    amend(editor, refit, 1, value="not_backed", kept=True, note="The council says 4.2.")

    assert (borrowed.status_code, "a note of your own" in borrowed.text) == (422, True)
    assert columns(editor, 1, "kept", "note", "note_by") == (True, "The council says 4.2.", A)
    assert f"{B} had judged it “Not backed”: It is 4.1." in items(editor.get("proof", refit))[0]


def test_undo_takes_back_ones_own_verdict_and_leaves_a_later_objection(editor, colleague, refit):
    mine = amend(editor, refit, 1, value="backed")
    theirs = amend(colleague, refit, 1, value="not_backed", note="It is 4.1.")

    assert undo(editor, refit, 1, theirs).status_code == 422
    assert undo(editor, refit, 2, mine).status_code == 422
    assert undo(editor, refit, 1, mine).status_code == 200

    names = ("judgment", "judged_by", "note", "other_answers")
    assert columns(editor, 1, *names) == ("not_backed", B, "It is 4.1.", None)
    assert history(editor, refit)[0].startswith(f"{A} undid their last change")


def test_undoing_an_overruling_lets_the_colleagues_judgment_count_again(editor, colleague, refit):
    amend(colleague, refit, 1, value="not_backed", note="It is 4.1.")
    before = columns(editor, 1, "judgment", "note", "judged_by", "judged_at")

    undo(editor, refit, 1, amend(editor, refit, 1, value="backed"))

    assert columns(editor, 1, "judgment", "note", "judged_by", "judged_at") == before


def test_undo_reaches_past_neither_a_later_change_nor_a_sign_off(editor, colleague, refit, work):
    first = amend(editor, refit, 3, value="not_backed")
    last = amend(editor, refit, 3, value="backed")
    assert "your own last judgment" in undo(editor, refit, 3, first).text
    editor.post("fix", refit, 1, text=FIXED)
    work()
    colleague.sign_off(refit)

    assert f"{B} has signed this off" in undo(editor, refit, 3, last).text
    assert f"{B} has signed this off" in undo_edit(editor, refit).text
    assert columns(editor, 3, "judgment", "signed_off_by") == ("backed", B)


def test_a_fix_keeps_what_was_said_of_the_next_sentence_until_it_is_confirmed(
    editor, colleague, refit, work
):
    amend(colleague, refit, 2, value="backed", note="Page 2.", quotes=[COUNCIL])

    editor.post("fix", refit, 1, text=FIXED)
    work()

    names = ("decided_by", "judged_by", "note", "note_by", "judgment_quotes_by")
    assert columns(editor, 2, *names) == ("checker", None, "Page 2.", B, B)
    assert editor.export()[1]["other_answers"][0]["needs_confirmation"]
    assert "Does that still hold?" in items(editor.get("review", refit))[1]
    assert "Nobody has confirmed that." in items(editor.get("proof", refit))[1]
    assert history(editor, refit)[0].startswith(
        f"{A} made an edit that carried over what {B} had said Backed to be confirmed"
    )

    amend(editor, refit, 5, value="backed")

    assert columns(editor, 2, *names) == ("person", A, "Page 2.", B, B)
    assert "Does that still hold?" not in editor.get("review", refit).text


def test_a_carried_objection_keeps_its_time_and_is_counted_once(editor, colleague, refit, work):
    amend(colleague, refit, 2, value="not_backed")
    given = Judgment.objects.get().judged_at

    editor.post("fix", refit, 1, text=FIXED)
    work()

    assert chain_of(refit.sentences.get(serial=5)).deciding.judged_at == given
    assert editor.get("charts").context["charts"].missed.count == 1
    amend(colleague, refit, 5, value="backed")
    assert editor.get("charts").context["charts"].missed.count == 0


def test_a_kept_sentence_blocks_sign_off_again_when_what_it_refers_to_changes(editor, refit, work):
    amend(editor, refit, 2, value="not_backed", kept=True, note="Phoned them.")

    editor.post("fix", refit, 1, text=FIXED)
    work()

    assert columns(editor, 2, "judgment", "kept", "note") == ("not_backed", False, "Phoned them.")
    assert "1 sentence is not backed" in editor.sign_off(refit).text


def test_a_merge_keeps_both_sentences_notes_and_the_objection_counts(editor, colleague, refit):
    amend(colleague, refit, 1, value="not_backed", note="It is 4.1.", quotes=[COST])
    amend(colleague, refit, 2, note="Page 2.", quotes=[COUNCIL])
    amend(editor, refit, 2, value="backed", note="Fine.")

    editor.post("merge", refit, 1)

    assert columns(editor, 1, "judgment", "judged_by", "note", "judgment_quotes_by") == (
        ("not_backed", B, "It is 4.1.\n\nPage 2.", f"{B}\n{B}")
    )
    assert editor.export()[0]["other_answers"][0]["note"] == "Fine."


def test_a_new_source_keeps_notes_and_the_quotes_that_it_still_has(editor, colleague, refit):
    amend(colleague, refit, 1, value="not_backed", note="It is 4.1.", quotes=[COST, COUNCIL])

    editor.post("replace-source", refit, source=f"News. {editors.SUMMARY}")

    assert columns(editor, 1, "judgment", "note", "judgment_quotes") == (
        None,
        "It is 4.1.",
        [{"text": "It was paid for by the council.", "start": 35, "end": 66}],
    )


def test_undoing_a_fix_reopens_the_flag_and_keeps_an_objection_made_since(editor, colleague, refit):
    amend(editor, refit, 2, value="backed")
    editor.post("fix", refit, 1, text=FIXED)
    amend(colleague, refit, 5, value="not_backed", note="The county paid.")

    assert undo_edit(colleague, refit).text == "Only your own last edit can be undone."
    assert undo_edit(editor, refit).status_code == 200

    assert columns(editor, 1, "final_verdict", "decided_by") == ("not_backed", "checker")
    assert columns(editor, 2, "judged_by", "note") == (B, "The county paid.")
    assert not editor.export()[1]["other_answers"][0]["needs_confirmation"]


def test_a_fix_is_not_undone_once_a_colleague_has_reviewed_its_wording(editor, colleague, refit):
    editor.post("fix", refit, 1, text=FIXED)
    amend(colleague, refit, 4, note="Better.")

    assert f"{B} has reviewed the new wording" in undo_edit(editor, refit).text
    assert columns(editor, 1, "sentence", "note") == (FIXED, "Better.")


def test_a_runs_judgments_are_those_of_its_own_revisions(editor, work):
    task = editor.upload(texts.jsonl(texts.row(title="In")))
    work()
    task.refresh_from_db()
    summary = editor.project.summaries.get()
    amend(editor, summary, 1, value="backed")
    editor.post("fix", summary, 2, text=texts.ALSO_INVENTED)
    amend(editor, summary, 4, value="not_backed")
    amend(editor, editor.paste(summary=texts.BACKED), 1, value="backed")

    rows = editor.export(table="judgments", run=task.run.key)

    assert [(row["revision"], row["sentence"]) for row in rows] == [
        (1, texts.BACKED),
        (1, texts.INVENTED),
    ]
    assert len(editor.export(table="judgments")) == 4


@pytest.mark.django_db(transaction=True)
def test_two_editors_at_once_lose_nothing_of_each_others(editor, colleague, refit):
    """Each sends again after a conflict, as "Use mine" does, while one of them also edits."""

    def work(person, value):
        try:
            for turn in range(3):
                for serial in (1, 3):
                    fields = {"note": f"{person.user} {turn}", "gives_verdict": "true"}
                    while (
                        reply := person.judge(refit, serial, value, **fields)
                    ).status_code == 409:
                        pass
                    assert reply.status_code == 200
                if person is editor:
                    second = editors.serial_at(refit, 1)
                    reply = person.post("fix", refit, second, text=f"Edit {turn} stands.")
                    assert reply.status_code == 200
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, (editor, colleague), ("backed", "not_backed")))

    refit.refresh_from_db()
    objections = 0
    for sentence in refit.sentences.filter(serial__in=(1, 3)):
        chain, made = chain_of(sentence), list(sentence.judgments.order_by("pk"))
        assert [each.replaces for each in made] == [None, *made[:5]]
        assert {(each.author.email, each.value, each.note) for each in chain.answers} == {
            (A, "backed", f"{A} 2"),
            (B, "not_backed", f"{B} 2"),
        }
        assert (sentence.judgment, sentence.judged_by) == (made[-1].value, made[-1].author)
        objections += sentence.needs_fixing
    assert (refit.revision_number, refit.to_fix, refit.state) == (4, objections, State.PENDING)
