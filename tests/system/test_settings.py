"""docs/settings.md against the source."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
VARIABLE = re.compile(r"FAITHREVIEW_[A-Z_]*[A-Z]|DATABASE_URL|REDIS_URL")


def test_the_table_lists_exactly_the_settings_that_the_source_reads():
    files = [file for top in ("apps", "faithreview") for file in (CHECKOUT / top).rglob("*.py")]
    lines = (CHECKOUT / "docs/settings.md").read_text().splitlines()

    read = {name for file in files for name in VARIABLE.findall(file.read_text())}
    first_cells = "".join(line.split("|")[1] for line in lines if line.startswith("|"))

    assert set(VARIABLE.findall(first_cells)) == read
