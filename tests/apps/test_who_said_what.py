"""Two editors act at random, and every page has to tell the same story as a plain notebook."""

import random
from dataclasses import dataclass, field, replace
from itertools import count
from urllib.parse import parse_qsl

import pytest

from tests.support import editors
from tests.support.editors import COST, COUNCIL, DOGS, amend, items

SUMMARY = "The refit cost £4.2 million. It was paid for by the navy. They travel free. Dogs travel."
SOURCE = f"{editors.SOURCE} They do."
#: The checker's verdicts. A fix of the first sentence has the next two checked again.
IS_FLAGGED = (True, True, False, False)
LABELS = {"backed": "Backed", "not_backed": "Not backed", "no_claim": "No claim"}


@dataclass(frozen=True)
class Said:
    value: str = ""
    turn: int = 0
    kept: bool = False
    is_carried: bool = False
    note: str = ""
    quotes: tuple = ()


@dataclass
class Notebook:
    """What each person says of one sentence."""

    said: dict[str, Said] = field(default_factory=dict)

    @property
    def last(self):
        return max(self.said.items(), key=lambda each: each[1].turn, default=("", Said()))

    @property
    def verdict(self):
        """The judge and their verdict. After an edit, only "not backed" counts unconfirmed."""
        who, said = self.last
        counts = said.value == "not_backed" or (said.value and not said.is_carried)
        return (who, said.value) if counts else (None, None)

    @property
    def is_kept(self):
        return self.last[1].kept and not self.last[1].is_carried


class Game:
    def __init__(self, seed, summary, people, work):
        self.dice, self.summary, self.people, self.work = random.Random(seed), summary, people, work
        self.notebooks = [Notebook() for _ in IS_FLAGGED]
        self.first_as_it_came = self.notebooks[0]
        self.undoable = {person.user.email: [] for person in people}
        self.turns = count(1)

    def play(self):
        person = self.dice.choice(self.people)
        moves = [self.judge, self.keep, self.note, self.quote, self.undo, self.fix]
        [move] = self.dice.choices(moves, [6, 1, 3, 3, 4, 1])
        move(person, self.dice.choice([0, 1, 1, 1, 1, 2, 3]), next(self.turns))

    def judge(self, person, at, turn):
        value = self.dice.choice(list(LABELS))
        verdict = {"value": value, "kept": False}
        self._amend(person, at, verdict, turn=turn, is_carried=False)

    def keep(self, person, at, turn):
        verdict = {"value": "not_backed", "kept": True, "note": f"Verified {turn}."}
        self._amend(person, at, verdict, turn=turn, is_carried=False)

    def note(self, person, at, turn):
        self._amend(person, at, {"note": f"Note {turn}."})

    def quote(self, person, at, turn):
        quotes = sorted(self.dice.sample([COST, COUNCIL, DOGS], self.dice.randint(0, 2)))
        self._amend(person, at, {"quotes": quotes})

    def undo(self, person, at, turn):
        if steps := self.undoable[person.user.email]:
            at, key, earlier = steps.pop()
            assert editors.undo(person, self.summary, self._serial(at), key).status_code == 200
            self.notebooks[at].said[person.user.email] = earlier

    def fix(self, person, at, turn):
        if self.notebooks[0].verdict == (None, None):
            self.notebooks[0].said[person.user.email] = Said("not_backed", turn)
        person.post("fix", self.summary, self._serial(0), text=f"The refit cost {turn} yen.")
        self.work()
        self.notebooks[0] = Notebook()
        for notebook in self.notebooks[1:3]:
            notebook.said = {who: replace(s, is_carried=True) for who, s in notebook.said.items()}
        for steps in self.undoable.values():
            steps[:] = [step for step in steps if step[0] == 3]

    def _amend(self, person, at, changes, **besides):
        who, said = person.user.email, self.notebooks[at].said
        earlier = said.get(who, Said())
        key = amend(person, self.summary, self._serial(at), **changes)
        self.undoable[who].append((at, key, earlier))
        said[who] = replace(earlier, **changes, **besides)

    def _serial(self, at):
        return editors.serial_at(self.summary, at)


def check_page(notebook, text, judged_by):
    judge, value = notebook.verdict
    assert (f"{LABELS.get(value)} · {judged_by}{judge}" in text) == bool(judge)
    assert ("kept anyway" in text) == notebook.is_kept
    assert text.count("Note ") + text.count("Verified ") == sum(
        bool(said.note) for said in notebook.said.values()
    )
    for who, said in notebook.said.items():
        was_overruled = said.value and who != notebook.last[0]
        author = f"{who} had judged it “{LABELS[said.value]}”" if was_overruled else who
        assert not said.note or f"{author}: {said.note}" in text
        assert text.count(f"quoted by {who}") == len(said.quotes)
        assert all(f"“{SOURCE[start:end]}” quoted by {who}" in text for start, end in said.quotes)


def check_export(notebook, row):
    judge, value = notebook.verdict
    assert (row["judged_by"], row["kept"]) == (judge, notebook.is_kept)
    assert row["judgment"] == (None if value == "no_claim" else value)
    notes = {row["note_by"]: row["note"]}
    quotes = list(
        zip((row["judgment_quotes_by"] or "").split(), row["judgment_quotes"], strict=True)
    )
    for other in row["other_answers"] or ():
        assert other["judgment"] == (notebook.said[other["by"]].value or None)
        notes[other["by"]] = other["note"]
        quotes += [(other["by"], quote) for quote in other["quotes"]]
    assert {who: note for who, note in notes.items() if note} == {
        who: said.note for who, said in notebook.said.items() if said.note
    }
    assert {(who, quote["start"]) for who, quote in quotes} == {
        (who, start) for who, said in notebook.said.items() for start, _ in said.quotes
    }


def check_api(notebook, judgment):
    judge, value = notebook.verdict
    judgment = judgment or {"value": "cleared", "answers": []}
    assert judgment["value"] == (value or "cleared")
    assert not judge or judgment["author"] == judge
    assert {each["author"]: each["note"] for each in judgment["answers"] if each["note"]} == {
        who: said.note for who, said in notebook.said.items() if said.note
    }


def check_home(notebooks, reader):
    verdicts = [(flag, each.verdict[1]) for flag, each in zip(IS_FLAGGED, notebooks, strict=True)]
    charts = reader.get("charts").context["charts"]
    bars = {bar.label: bar for bar in [*charts.rulings, charts.missed] if bar.count}
    expected = {
        "Upheld": verdicts.count((True, "not_backed")),
        "Overruled": verdicts.count((True, "backed")) + verdicts.count((True, "no_claim")),
        "Missed": verdicts.count((False, "not_backed")),
    }
    assert {label: bar.count for label, bar in bars.items()} == {
        label: number for label, number in expected.items() if number
    }
    assert [bar.count for bar in charts.error_types] == [sum(IS_FLAGGED)]
    for bar in bars.values():
        assert len(reader.listed(**dict(parse_qsl(bar.query)))) == bar.summaries == 1


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))]
)
def test_screen_proof_export_api_and_home_agree(editor, colleague, owner, checked, work, seed):
    summary = checked(source=SOURCE, summary=SUMMARY)
    game = Game(seed, summary, [editor, colleague], work)

    for _ in range(20):
        for _ in range(2):
            game.play()

        screen, proof = (items(owner.get(page, summary)) for page in ("review", "proof"))
        rows, sentences = owner.export(), owner.call("GET", "summary", summary).json()["sentences"]
        for at, notebook in enumerate(game.notebooks):
            check_page(notebook, screen[at], "")
            check_page(notebook, proof[at], "judged by ")
            check_export(notebook, rows[at])
            check_api(notebook, sentences[at]["judgment"])
        check_home([game.first_as_it_came, *game.notebooks[1:]], owner)
