"""The expected figures are those of published worked examples."""

import json
import random
from dataclasses import replace

import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

from faithreview.cli import main
from faithreview.engine.assessment.votes import Report, Votes
from faithreview.engine.stats.agreement import (
    NO_VARIATION,
    NOTHING_SHARED,
    Agreement,
    Flags,
    pairs_in,
)
from faithreview.engine.stats.ratings import Ratings, Unit
from tests.support import texts


def ratings_of(*rows):
    """One row of answers for each person, with "." where they gave none."""
    return Ratings.of(
        Unit(at, {f"person {n}": answer for n, answer in enumerate(answers) if answer != "."})
        for at, answers in enumerate(zip(*rows, strict=True))
    )


@pytest.mark.parametrize(
    ("answers", "alpha"),
    [
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_in_krippendorffs_computing_alpha_reliability(answers, alpha):
    assert Agreement.of(ratings_of(*answers)).alpha.value == pytest.approx(alpha, abs=0.0005)


def test_fleiss_kappa_in_wikipedias_example_of_fourteen_raters():
    counts = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    subjects = ["".join(str(kind) * n for kind, n in enumerate(row)) for row in counts]

    found = Agreement.of(ratings_of(*zip(*subjects, strict=True)))

    assert (found.raw.value, found.fleiss.value) == pytest.approx((0.378, 0.210), abs=0.0005)


def test_cohens_kappa_in_wikipedias_example_of_fifty_proposals():
    [pair] = pairs_in(ratings_of("y" * 25 + "n" * 25, "y" * 20 + "n" * 5 + "y" * 10 + "n" * 15))

    assert (pair.raw.value, pair.cohen.value) == pytest.approx((0.7, 0.4))


def test_cohens_kappa_is_scikit_learns():
    generator = random.Random(1)
    first = generator.choices("abc", k=200)
    second = [each if generator.random() < 0.6 else generator.choice("abd") for each in first]

    [pair] = pairs_in(ratings_of(first, second))

    assert pair.cohen.value == pytest.approx(cohen_kappa_score(first, second))
    assert pair.cohen.low < pair.cohen.value < pair.cohen.high


def test_no_shared_sentences_is_named():
    found = Agreement.of(ratings_of("bb..", "..bn"))

    assert (found.why_undefined, found.raw.value, found.alpha.value) == (NOTHING_SHARED, None, None)


def test_always_saying_backed_is_full_agreement_with_no_kappa():
    ratings = ratings_of("b" * 7, "b" * 7)
    found, [pair] = Agreement.of(ratings), pairs_in(ratings)

    assert (found.raw.value, found.why_undefined) == (1, NO_VARIATION)
    assert (found.alpha.value, found.fleiss.value, pair.cohen.value) == (None, None, None)


def test_high_raw_agreement_can_hide_that_no_flag_is_shared():
    ratings = ratings_of("b" * 96 + "nnbb", "b" * 96 + "bbnn")
    flags, [pair] = Flags.of(ratings, "n"), pairs_in(ratings, "n")

    assert (pair.raw.value, round(pair.cohen.value, 2)) == (0.96, -0.02)
    assert (flags.by_everyone, flags.by_anyone, flags.shared.value) == (0, 4, 0)
    assert (pair.flagged_by_both, pair.flagged_by_either) == (0, 4)


def test_intervals_resample_whole_summaries():
    apart = ratings_of("b" * 50 + "n" * 50, "b" * 75 + "n" * 25)
    together = replace(apart, group=apart.group // 20)

    narrow, wide = (Agreement.of(ratings).raw for ratings in (apart, together))

    assert narrow.value == wide.value == 0.75
    assert (narrow.low, narrow.high) == pytest.approx((0.665, 0.835), abs=0.015)
    assert wide.low <= 0.55


def agreement(tmp_path, rows, *options):
    (tmp_path / "votes.jsonl").write_bytes(texts.jsonl(*rows))
    return CliRunner().invoke(main, ["agreement", str(tmp_path / "votes.jsonl"), *options])


@pytest.mark.parametrize("named", [True, False])
def test_the_command_reads_sentences_with_votes(tmp_path, named):
    votes = [[int(a), int(b)] for a, b in zip("0100000010", "1110010000", strict=True)]
    given = [dict(zip("xy", each, strict=True)) if named else each for each in votes]
    rows = [
        {"sentences": [{"votes": each} for each in given[at : at + 2]]} for at in range(0, 10, 2)
    ]

    figures = json.loads(agreement(tmp_path, rows, "--format", "json").stdout)

    assert figures["krippendorff_alpha"] == pytest.approx(0.095, abs=0.0005)
    assert len(figures["pairs"]) == named
    assert "0.095" in agreement(tmp_path, rows).stdout


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (texts.row(), "No row has votes"),
        ({"sentences": [{"votes": {"x": "maybe"}}]}, "Row 1: the label “maybe”"),
        ({"sentences": [{"votes": 3}]}, "Row 1: the votes are not like"),
        ({"annotator": "x", "judgment": "backed"}, "needs a summary_key"),
    ],
)
def test_the_command_names_what_is_wrong_with_a_file(tmp_path, row, cause):
    done = agreement(tmp_path, [row])

    assert done.exit_code == 2
    assert cause in done.stderr


def test_intervals_depend_on_neither_the_order_of_rows_nor_the_peoples_names():
    chance = random.Random(3)
    given = [(at // 3, *chance.choices(["backed", "not_backed"], k=2)) for at in range(60)]

    def intervals(rows, first, second):
        found = Report.of([Votes(group, {first: a, second: b}) for group, a, b in rows]).as_dict()
        parts = (found, found["flags"], *found["pairs"])
        return [end for part in parts for ends in part["intervals"].values() for end in ends]

    shuffled = chance.sample(given, len(given))
    assert intervals(shuffled, "zoe", "ann") == pytest.approx(intervals(given, "A01", "A02"))
