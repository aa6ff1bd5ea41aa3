import json

import pytest
from click.testing import CliRunner

from faithreview.cli.evaluate import evaluate as command
from faithreview.cli.terminal import CommandGroup
from faithreview.engine.checker.local import LocalChecker

SOURCE = "The ferry leaves at nine. Dogs travel free."
BACKED, NOT_BACKED = "Dogs travel free.", "Cats are banned."


def row(*sentences, source=SOURCE):
    return {
        "source": source,
        "summary": "\n".join(text for text, _ in sentences),
        "label": min(label for _, label in sentences),
        "sentences": [{"text": text, "label": label} for text, label in sentences],
    }


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(*rows, options=()):
        path = tmp_path / "labelled.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        arguments = ["evaluate", str(path), "--fast", *options]
        return CliRunner().invoke(
            CommandGroup(commands=[command]), arguments, catch_exceptions=False
        )

    return evaluate


@pytest.mark.models
def test_both_kinds_of_error_are_counted_by_sentence_and_by_summary(evaluate):
    done = evaluate(
        row(("Here is a summary:", 1), (BACKED, 1), (NOT_BACKED, 0)),
        row((BACKED, 1), source=BACKED),
        row((BACKED, 0)),
        {"source": SOURCE, "summary": BACKED},
        options=["--format", "json"],
    )

    report = json.loads(done.stdout)
    sentences = report["sentences"]
    assert list(sentences["confusion"].values()) == [2, 0, 1, 1]
    assert (done.exit_code, sentences["sources"], report["summaries"]["count"]) == (0, 2, 3)
    assert sentences["balanced_accuracy"]["value"] == 0.75
    assert report["left_out"] == {"rows_without_label": 1, "sentences_without_claim": 1}


@pytest.mark.models
def test_rows_that_cannot_be_read_or_checked_are_counted_beside_the_rates(evaluate, monkeypatch):
    check = LocalChecker.check

    def choke_on_cats(self, cases, on_progress):
        if any("Cats" in case.summary for case in cases):
            raise MemoryError
        return check(self, cases, on_progress)

    monkeypatch.setattr(LocalChecker, "check", choke_on_cats)

    done = evaluate(row((BACKED, 1)), row((BACKED, 1), source=""), row((NOT_BACKED, 0)))

    assert done.exit_code == 2
    assert "Row 2: the source is empty" in done.stderr
    assert "Row 3: The check failed" in done.stderr
    assert "Labelled sentences: 1." in done.stdout
    assert "Left out: 2 rows that failed." in done.stdout


def test_a_file_without_labels_is_refused(evaluate):
    done = evaluate({"source": SOURCE, "summary": BACKED})

    assert done.exit_code == 2
    assert 'No usable row has a "label"' in done.stderr


def test_an_unknown_metric_is_refused_with_the_known_ones(evaluate):
    done = evaluate(row((BACKED, 1)), options=["--metric", "bleu"])

    assert done.exit_code == 2
    assert "choose from fidelity, " in done.stderr
