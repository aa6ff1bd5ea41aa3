"""`--map`, `--system` and `--sheet`."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from faithreview.cli import main
from tests.engine.files.support import workbook_of

HEADER = ["memo", "gist", "ok"]


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(
        workbook_of(
            May=[HEADER, ["a", "Right.", 1], ["a", "Wrong.", 0]],
            June=[HEADER, ["b", "Fair.", 1], ["b", "Foul.", 0]],
        )
    )
    return str(path)


def test_the_options_choose_the_columns_the_sheet_and_the_system(book):
    maps = ["--map", "source=memo", "--map", "summary=gist", "--map", "label=ok"]

    done = CliRunner().invoke(main, ["pairs", book, *maps, "--sheet", "June", "--system", "t5"])

    pair = json.loads(done.stdout)
    assert (pair["output"], pair["reference"], pair["system"]) == ("Foul.", "Fair.", "t5")
    assert pair["id"] == "June!3-vs-June!2"


@pytest.mark.parametrize("command", ["check", "score", "evaluate", "pairs"])
def test_every_command_refuses_a_column_that_is_absent(book, command):
    done = CliRunner().invoke(main, [command, book, "--map", "summary=digest"])

    assert done.exit_code == 2
    assert "no column “digest” among “memo”, “gist”, “ok”" in done.stderr


def test_the_commands_start_without_loading_a_reader():
    code = "import sys, faithreview.cli; print({'openpyxl', 'sentencex'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
