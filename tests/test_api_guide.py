"""Runs the examples in docs/api.md against a real site."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.site import read_csv


@pytest.mark.models
def test_the_examples_send_a_summary_wait_read_the_verdicts_and_export(site):
    guide = Path(__file__).parents[1].joinpath("docs/api.md").read_text("utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL))
    site.add_admin("lead@example.com")
    token = site.run("token", "add", "lead@example.com").stdout.strip()
    site.serve()
    settings = {"FAITHREVIEW_URL": site.url.rstrip("/"), "FAITHREVIEW_TOKEN": token}

    def run():
        command = [sys.executable, "-c", program]
        return subprocess.run(
            command, cwd=site.folder, env=settings, capture_output=True, text=True
        )

    done = run()

    assert [line.split()[0] for line in done.stdout.splitlines()] == ["backed", "not_backed"], done
    exported = read_csv((site.folder / "verdicts.csv").read_bytes())
    assert [(row["summary_id"], row["error_type"]) for row in exported] == [
        ("7", ""),
        ("7", "certainty"),
    ]

    key = site.run("token", "list", "lead@example.com").stdout.splitlines()[1].split()[0]
    site.run("token", "revoke", key)
    assert "401 Unauthorized" in run().stderr
