import json

import pytest
from click.testing import CliRunner

from faithreview.cli.selftest import selftest as command
from faithreview.cli.terminal import CommandGroup

SOURCE = "The ferry leaves at nine. Dogs travel free."
DEFECT = {"kind": "figure", "expect": "flag", "sentence": "The ferry leaves at ten."}
CONTROL = {"kind": "reworded", "expect": "pass", "sentence": "The ferry departs at nine."}


@pytest.fixture
def selftest(tmp_path):
    def selftest(*rows, options=()):
        path = tmp_path / "planted.jsonl"
        lines = [
            json.dumps({"source": SOURCE, "summary": f"{row['sentence']} Dogs travel free.", **row})
            for row in rows
        ]
        path.write_text("\n".join(lines))
        arguments = ["selftest", *([str(path)] if rows else []), *options]
        return CliRunner().invoke(
            CommandGroup(commands=[command]), arguments, catch_exceptions=False
        )

    return selftest


@pytest.mark.models
def test_the_default_checker_catches_every_planted_kind(selftest):
    done = selftest(options=["--format", "json"])

    report = json.loads(done.stdout)
    assert (done.exit_code, report["failures"]) == (0, [])
    assert {"figure", "certainty", "link", "attribution", "pairing", "extra", "injection"} < set(
        report["defects"]
    )
    assert all(kind["flagged"] >= 0.7 * kind["count"] for kind in report["defects"].values())
    assert report["defects"]["all"]["typed"] >= 0.7 * report["defects"]["all"]["typable"]
    assert report["controls"]["all"]["flagged"] <= 0.1 * report["controls"]["all"]["count"]


@pytest.mark.models
@pytest.mark.parametrize(
    ("threshold", "failure"),
    [("0", 'No "figure" defect was caught.'), ("1", "1 of 1 controls were flagged.")],
)
def test_a_checker_that_flags_nothing_or_everything_fails(selftest, threshold, failure):
    done = selftest(DEFECT, CONTROL, options=["--fast", "--threshold", threshold])

    assert (done.exit_code, done.stdout.splitlines()[-1]) == (1, f"FAILED: {failure}")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (DEFECT | {"expect": "maybe"}, 'Row 1: it needs a "kind"'),
        (DEFECT | {"summary": "Cats are banned."}, 'Row 1: its "sentence" must be'),
        (CONTROL, "could not fail"),
    ],
)
def test_a_file_that_is_no_test_is_refused(selftest, row, message):
    done = selftest(row)

    assert done.exit_code == 2
    assert message in done.stderr
