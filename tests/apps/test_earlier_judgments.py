"""The migrations that work out, from the chains that 0.1.0 stored, who said what.

Each judgment of 0.1.0 repeated the whole answer, under the name of whoever touched it last.
"""

from importlib import import_module

import pytest
from django.apps import apps

from apps.corpus import revisions, state
from apps.corpus.models import Sentence
from apps.review import judgments
from apps.review.chains import chain_of
from tests.support import editors
from tests.support.editors import FIXED

A, B, C = "editor@example.com", "colleague@example.com", "owner@example.com"
COST = {"text": FIXED, "start": 0, "end": 28}
DOGS = {"text": "Dogs travel free.", "start": 61, "end": 78}
OBJECTION = {"value": "not_backed", "note": "Wrong.", "quotes": [COST], "error_type": "figure"}
AS_OBJECTED = (B, "not_backed", "Wrong.", [COST])


@pytest.fixture
def refit(checked):
    return checked(source=editors.SOURCE, summary=editors.SUMMARY)


@pytest.fixture
def store(refit, editor, colleague, owner):
    users = {A: editor.user, B: colleague.user, C: owner.user}

    def store(serial, by, author=None, **answer):
        sentence = refit.sentences.get(serial=serial)
        desk = {"purpose": "desk", "mode": "full"}
        review, _ = refit.reviews.get_or_create(user=users[by], **desk)
        latest = judgments.current(sentence)
        made = review.judgments.create(
            sentence=sentence, replaces=latest, author=users[author or by], **desk, **answer
        )
        sentence.judgment, sentence.kept = made.decision, made.kept
        sentence.judged_by = made.author if made.decision else None
        sentence.save()

    return store


def migrate():
    Sentence.objects.update(copy_of=None)
    import_module("apps.corpus.migrations.0004_find_copies").find_copies(apps, None)
    import_module("apps.review.migrations.0003_own_words").attribute(apps, None)


def answers_on(summary, serial):
    sentence = summary.sentences.get(serial=serial)
    chain = chain_of(sentence)
    deciding = chain.deciding
    assert (sentence.judgment, sentence.judged_by, sentence.kept) == (
        (deciding.value, deciding.author, deciding.kept) if deciding else ("", None, False)
    )
    return [(each.author.email, each.value, each.note, each.quotes) for each in chain.answers]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        pytest.param([], [AS_OBJECTED], id="alone"),
        pytest.param(
            [(A, OBJECTION | {"quotes": [COST, DOGS]})],
            [AS_OBJECTED, (A, "cleared", "", [DOGS])],
            id="a quote added",
        ),
        pytest.param(
            [
                (A, OBJECTION | {"note": "Asking."}),
                (B, OBJECTION | {"note": "Asking.", "quotes": []}),
            ],
            [(B, "not_backed", "Wrong.", []), (A, "cleared", "Asking.", [])],
            id="a note written over, and a quote removed",
        ),
        pytest.param([(A, OBJECTION)], [(A, "not_backed", "", []), AS_OBJECTED], id="agreed with"),
        pytest.param(
            [(A, {"value": "backed"})], [(A, "backed", "", []), AS_OBJECTED], id="overruled"
        ),
        pytest.param(
            [(A, OBJECTION | {"kept": True})],
            [(A, "not_backed", "[No reason was given for keeping it.]", []), AS_OBJECTED],
            id="kept with the objection as its reason",
        ),
        pytest.param(
            [(A, {"value": "backed"}), (A, OBJECTION | {"author": B})],
            [AS_OBJECTED],
            id="brought back by an undo",
        ),
        pytest.param(
            [(A, {"value": "backed"}), (C, {"value": "no_claim"}), (A, OBJECTION | {"author": B})],
            [AS_OBJECTED, (C, "no_claim", "", []), (A, "backed", "", [])],
            id="brought back over a third person's",
        ),
        pytest.param([(A, {"value": "cleared"})], [AS_OBJECTED], id="wiped by an undo"),
    ],
)
def test_each_part_of_an_objection_goes_to_whoever_made_it(refit, store, later, expected):
    for by, answer in [(B, OBJECTION), *later]:
        store(1, by, **answer)

    migrate()

    assert answers_on(refit, 1) == expected


def test_a_note_alone_is_no_verdict(editor, refit, store):
    store(1, A, value="cleared", note="Asking.")

    migrate()

    [row] = editor.export(table="judgments")
    assert (row["action"], row["judged_by"], row["author"]) == ("annotate", None, A)


def test_an_objection_that_a_fix_carried_over_is_known_as_such(editor, refit, store):
    store(2, B, **OBJECTION)
    store(2, A, **OBJECTION | {"quotes": [COST, DOGS]})
    with state.changing(refit):
        revisions.reword(refit, refit.sentences.get(serial=1), FIXED, by=editor.user)
    store(5, A, **OBJECTION | {"quotes": [COST, DOGS]})
    store(4, A, **OBJECTION)

    migrate()

    assert answers_on(refit, 5) == [AS_OBJECTED, (A, "cleared", "", [DOGS])]
    assert answers_on(refit, 4) == [(A, "not_backed", "Wrong.", [COST])]
    first, carried = (chain_of(refit.sentences.get(serial=n)).deciding for n in (2, 5))
    assert (carried.action, carried.judged_at) == ("carry", first.judged_at)
    assert carried.sentence.copy_of == first.sentence
    import_module("apps.corpus.migrations.0012_original_findings").count_findings(apps, None)
    assert editor.get("charts").context["charts"].missed.count == 1
