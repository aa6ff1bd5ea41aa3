import os
import shutil
from pathlib import Path

import pytest

from faithreview.engine.llm import client
from tests.support.llm import scripted_llm
from tests.support.site import installation

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
#: By marker: the program that those tests need, and how to get it.
PROGRAMS = {
    "browser": (CHROMIUM, "Install Chromium, or set CHROMIUM to the path of it or of Chrome."),
    "libreoffice": (shutil.which("soffice"), "Install LibreOffice Calc and Writer."),
}
LEFT_OUT = pytest.StashKey[dict[str, list[str]]]()
#: Their tests start real processes, so each one is slow.
SLOW_FOLDERS = [Path(__file__).with_name(name) for name in ("browser", "system")]


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if any(map(item.path.is_relative_to, SLOW_FOLDERS)):
            item.add_marker(pytest.mark.slow)
    left_out = config.stash[LEFT_OUT] = {}
    for marker, (program, advice) in PROGRAMS.items():
        for item in (each for each in items if not program and each.get_closest_marker(marker)):
            if os.environ.get("CI"):
                raise pytest.UsageError(f"CI may leave no test out. {advice}")
            left_out.setdefault(advice, []).append(item.nodeid)
            item.add_marker(pytest.mark.skip(reason=advice))


def pytest_terminal_summary(terminalreporter, config):
    for advice, tests in config.stash.get(LEFT_OUT, {}).items():
        terminalreporter.section("Left out, because a program is missing", yellow=True)
        terminalreporter.line("\n".join([*tests, "", advice]))


@pytest.fixture(scope="session")
def chromium_path():
    return CHROMIUM


@pytest.fixture
def new_site(tmp_path):
    """Before its first start."""
    with installation(tmp_path) as site:
        yield site


@pytest.fixture
def site(new_site):
    new_site.add_tables()
    return new_site


@pytest.fixture
def llm(monkeypatch, tmp_path):
    """A scripted LLM, configured under the name "local"."""
    monkeypatch.setattr(client, "_FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setenv("FAITHREVIEW_HOME", str(tmp_path))
    client.client_for.cache_clear()
    with scripted_llm() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
