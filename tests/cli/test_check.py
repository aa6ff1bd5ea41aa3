import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import faithreview
from faithreview.cli import main
from faithreview.engine.checker.local import LocalChecker
from tests.support import texts
from tests.support.checker import WordChecker
from tests.support.site import read_csv
from tests.support.texts import jsonl, row


@pytest.fixture
def check(tmp_path):
    """Runs the command. Bytes among the arguments become files."""

    def check(*arguments):
        names = []
        for number, argument in enumerate(arguments):
            path = tmp_path / f"{number}.txt"
            if isinstance(argument, bytes):
                path.write_bytes(argument)
            names.append(str(path) if isinstance(argument, bytes) else argument)
        return CliRunner().invoke(main, ["check", *names], catch_exceptions=False)

    return check


@pytest.fixture
def stand_in(monkeypatch):
    checker = WordChecker()
    monkeypatch.setattr(LocalChecker, "shared", lambda settings: checker)
    faithreview._checker.cache_clear()
    yield checker
    faithreview._checker.cache_clear()


def test_the_question_reaches_the_checker_from_a_row_a_flag_or_the_library(check, stand_in):
    questions = []
    stand_in.before_check = lambda cases: questions.extend(case.question for case in cases)

    check(jsonl(row(question="Row?")))
    check("--source", texts.SOURCE.encode(), "--summary", b"Yes.", "--question", "Flag?")
    faithreview.check(texts.SOURCE, "Yes.", question="Library?")

    assert questions == ["Row?", "Flag?", "Library?"]


def test_a_question_for_a_whole_file_is_refused(check):
    done = check(jsonl(row()), "--question", "Why?")

    assert (done.exit_code, "--question is for one pair" in done.stderr) == (2, True)


def test_claims_a_fix_and_a_miscitation_are_in_each_format(check, stand_in):
    summary = "Dogs travel free [1], and the operator sold 950 tickets."
    content = jsonl(row(source=["Cats pay.", texts.SOURCE], summary=summary))
    fixed, miscitation = summary.replace("950", "620"), "It cites [1], but [2] backs it."

    [found] = json.loads(check(content, "--format", "jsonl").stdout)["sentences"]
    [cells] = read_csv(check(content, "--format", "csv").stdout_bytes)
    lines = [line.strip() for line in check(content).stdout.splitlines()]

    for each in (found, cells):
        assert (each["suggested_fix"], each["miscitation"]) == (fixed, miscitation)
    assert [claim["text"] for claim in found["claims"]] == summary.split(", and ")
    assert found["claims"][1]["links"][0]["text"] == "The operator sold 620 tickets."
    assert "claim (0.10): the operator sold 950 tickets." in lines
    assert lines[-3:-1] == [f"suggested fix: {fixed}", miscitation]


@pytest.mark.parametrize(("threshold", "fix"), [(0.05, None), (0.8, texts.FIXED), (0.85, None)])
def test_the_library_suggests_a_fix_for_a_flag_while_it_would_pass(stand_in, threshold, fix):
    [found] = faithreview.check(texts.SOURCE, texts.MISCOUNTED, threshold=threshold).sentences

    assert found.suggested_fix == fix


@pytest.mark.models
def test_each_sentence_gets_a_verdict_whose_offsets_slice_the_texts(check):
    done = check(jsonl(row(id="7", source=texts.SOURCE.replace("\n", "\r\n"))), "--format", "jsonl")

    result = json.loads(done.stdout)
    assert (done.exit_code, result["id"], result["score"]) == (1, "7", 2 / 3)
    assert [each["verdict"] for each in result["sentences"]] == ["backed", "not_backed", "backed"]
    for each in result["sentences"]:
        assert result["summary"][each["start"] : each["end"]] == each["text"]
        assert each["quotes"]
        assert all(result["source"][q["start"] : q["end"]] == q["text"] for q in each["quotes"])


@pytest.mark.models
@pytest.mark.parametrize(
    ("summary", "status", "unsupported"),
    [(texts.BACKED, 0, []), (texts.SUMMARY, 1, [texts.INVENTED])],
)
def test_one_pair_lists_what_is_unsupported(check, summary, status, unsupported):
    source = texts.SOURCE.encode("utf-16")

    done = check("--source", source, "--summary", summary.encode(), "--format", "json")

    found = json.loads(done.stdout)["unsupported"]
    assert (done.exit_code, [each["sentence"] for each in found]) == (status, unsupported)
    assert all(each["reason"] for each in found)


@pytest.mark.models
def test_a_bad_row_is_named_and_the_others_are_still_checked(check):
    done = check(jsonl(row(source=""), row(summary=texts.BACKED)), "--format", "csv")

    assert done.exit_code == 2
    assert "Row 1: the source is empty" in done.stderr
    assert [(r["summary_id"], r["verdict"]) for r in read_csv(done.stdout_bytes)] == [
        ("2", "backed")
    ]


@pytest.mark.models
def test_a_row_that_breaks_the_checker_fails_alone(check, monkeypatch):
    real = LocalChecker.check

    def choke(self, cases, _):
        return real(self, cases) if all("volcano" not in c.summary for c in cases) else 1 / 0

    monkeypatch.setattr(LocalChecker, "check", choke)

    done = check(jsonl(row(), row(summary=texts.BACKED)), "--format", "jsonl")

    failed, passed = map(json.loads, done.stdout.splitlines())
    assert (done.exit_code, failed["score"], passed["score"]) == (2, None, 1)
    assert {(each["status"], each["verdict"]) for each in failed["sentences"]} == {("failed", None)}


@pytest.mark.models
def test_a_users_text_cannot_steer_the_terminal(check):
    done = check(jsonl(row(id="\x1b[2J", summary=f"{texts.INVENTED}\x1b[0m")))

    assert "NOT BACKED" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["--source", b" ", "--summary", b"Text.", "--format", "json"],
            "1.txt: The file has no text.",
        ),
        (["--source", b"Text.", "--summary", b""], "3.txt: The file has no text."),
        (["--source", b"Text."], "Give either a FILE, or both"),
        ([b"a,b\n1,2\n"], "no “summary”"),
        (["missing.csv"], "does not exist"),
        ([jsonl(row()), "--model", "./no such folder"], "Could not get the model"),
    ],
)
def test_bad_input_exits_with_2_and_prints_no_result(check, arguments, message):
    done = check(*arguments)

    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def modules_loaded_by(code):
    script = f"import sys, atexit; atexit.register(lambda: print(*sys.modules)); {code}"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_help_loads_neither_django_nor_a_model():
    loaded = modules_loaded_by("from faithreview.cli import main; main(['--help'])")

    assert "click" in loaded
    assert not loaded & {"django", "celery", "torch", "numpy"}


def test_the_web_process_loads_no_model():
    loaded = modules_loaded_by("import faithreview.wsgi, faithreview.urls")

    assert "apps.scoring.tasks" in loaded
    assert not loaded & {"torch", "transformers"}


@pytest.mark.models
def test_the_library_checks_a_summary_with_no_django_and_no_torch():
    loaded = modules_loaded_by(
        f"import faithreview; result = faithreview.check({texts.SOURCE!r}, {texts.SUMMARY!r}); "
        f"assert [each.text for each in result.unsupported] == [{texts.INVENTED!r}]"
    )

    assert "tokenizers" in loaded
    assert not loaded & {"django", "celery", "torch"}


@pytest.mark.parametrize(("source", "summary"), [("", "Text."), ("Text.", " \n"), ([], "Text.")])
def test_the_library_refuses_an_empty_text(source, summary):
    with pytest.raises(faithreview.InputError, match="is empty"):
        faithreview.check(source, summary)
