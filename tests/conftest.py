import os
import shutil

import pytest

from faithreview.engine.llm import client
from tests.support.llm import scripted_llm
from tests.support.site import installation

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LEFT_OUT = pytest.StashKey[list[str]]()


def pytest_collection_modifyitems(config, items):
    in_browser = [item for item in items if item.get_closest_marker("browser")]
    if in_browser and not CHROMIUM:
        if os.environ.get("CI"):
            raise pytest.UsageError("Chromium is missing, and CI may leave no test out.")
        config.stash[LEFT_OUT] = [item.nodeid for item in in_browser]
        for item in in_browser:
            item.add_marker(pytest.mark.skip(reason="Chromium is missing"))


def pytest_terminal_summary(terminalreporter, config):
    if left_out := config.stash.get(LEFT_OUT, None):
        terminalreporter.section("Left out, because Chromium is missing", yellow=True)
        terminalreporter.line("\n".join(left_out))
        terminalreporter.line(
            "\nInstall it (on Debian: apt-get install chromium), "
            "or set CHROMIUM to the path of a Chromium or Chrome program."
        )


@pytest.fixture(scope="session")
def chromium_path():
    return CHROMIUM


@pytest.fixture
def site(tmp_path):
    with installation(tmp_path) as site:
        yield site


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
