"""These tests bring their own servers, whatever DATABASE_URL and REDIS_URL say."""

import pytest

from tests.support.compose import team_in
from tests.support.remote import EMAIL, Remote


@pytest.fixture(autouse=True)
def _no_shared_servers(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.delenv("REDIS_URL", raising=False)


@pytest.fixture(scope="package")
def running_team(tmp_path_factory):
    with team_in(tmp_path_factory.mktemp("team")) as team:
        team.up(*(name for name, service in team.services.items() if "build" in service))
        team.token = team.site.token_for_admin(EMAIL)
        yield team


@pytest.fixture
def team(running_team):
    """One installation lives through every fault, and must be healthy after each."""
    yield running_team
    for name in running_team.services:
        running_team.wait_until_healthy(name)


@pytest.fixture
def admin(team):
    return Remote(team.url, team.token)
