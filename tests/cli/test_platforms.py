"""Intel Macs have no torch, and Python 3.15 has no ONNX Runtime. The checker needs only one."""

import json
import subprocess
import sys

import pytest

from tests.support import texts

pytestmark = pytest.mark.models

TORCH = "torch sentence_transformers peft"
# Python takes a module whose entry is None for one that is not installed.
WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
from faithreview.cli import main
main()
"""


@pytest.fixture
def run(tmp_path):
    (file := tmp_path / "rows.jsonl").write_bytes(texts.jsonl(texts.row(reference=texts.BACKED)))

    def run(missing, command, *options):
        arguments = [sys.executable, "-c", WITHOUT, missing, command, file, *options]
        return subprocess.run(arguments, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("missing", [TORCH, "onnx onnxruntime"])
def test_the_checker_runs(run, missing):
    done = run(missing, "check", "--fast", "--format", "jsonl")

    verdicts = [each["verdict"] for each in json.loads(done.stdout)["sentences"]]
    assert verdicts == ["backed", "not_backed", "backed"], done.stderr


def test_the_diff_needs_no_torch(run):
    done = run(TORCH, "score", "--metric", "diff", "--fast", "--format", "text")

    assert "1 extra" in done.stdout, done.stderr


def test_a_metric_that_needs_torch_says_so(run):
    done = run(TORCH, "score", "--metric", "bertscore")

    assert (done.returncode, "needs PyTorch" in done.stderr) == (2, True), done.stderr
