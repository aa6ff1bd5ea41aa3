"""Every value that the docs offer for a setting lets the site start."""

import re
import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from faithreview.engine.models import hardware

CHECKOUT = Path(__file__).parents[1]
DOCS = CHECKOUT / "docs"
#: A word, a number or a whole address in backticks, but not the name of a command.
VALUE = re.compile(r"`(?!(?:serve|worker|sweeper)`)([a-z0-9.,]+|\w+://[^`…]+)`")


def offered(page, prefix=""):
    rows = re.findall(r"^\| `([A-Z_]+)` \|(.*)", (DOCS / page).read_text(), re.MULTILINE)
    return {(prefix + name, value) for name, cells in rows for value in VALUE.findall(cells)}


OFFERED = sorted(offered("settings.md") | offered("llm.md", "FAITHREVIEW_LLM"))


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Read the site's settings afresh, with one variable set."""

    def start(name, value):
        base = {"FAITHREVIEW_HOME": str(tmp_path), "FAITHREVIEW_LLM_MODEL": "openai/my-model"}
        for each in (base | {name: value}).items():
            monkeypatch.setenv(*each)
        runpy.run_path(str(CHECKOUT / "faithreview/settings.py"))

    return start


def test_the_values_are_found_in_the_docs():
    assert {("FAITHREVIEW_PRECISION", "int8"), ("FAITHREVIEW_LLM_PRICE", "0.4,1.6")} < set(OFFERED)


@pytest.mark.parametrize(("name", "value"), OFFERED)
def test_a_documented_value_starts(start, name, value):
    start(name, value)


def test_a_setting_is_read_whatever_its_letter_case_and_spaces(start):
    start("FAITHREVIEW_PRECISION", "INT8 ")
    start("FAITHREVIEW_THREADS", " 2")

    assert hardware.best() == hardware.Hardware("cpu", "int8", 2)


def test_an_unknown_precision_stops_the_start(start):
    with pytest.raises(ImproperlyConfigured, match="int8, bfloat16, float32"):
        start("FAITHREVIEW_PRECISION", "int4")
