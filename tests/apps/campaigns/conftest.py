import pytest

from apps.accounts.models import Role
from tests.support import campaigns, texts


@pytest.fixture
def ann(person):
    return person("ann", Role.ANNOTATOR)


@pytest.fixture
def bob(person):
    return person("bob", Role.ANNOTATOR)


@pytest.fixture
def cai(person):
    return person("cai", Role.ANNOTATOR)


@pytest.fixture
def launch(owner, work, ann, bob, cai):
    """Imports and checks rows, and starts a campaign for the three annotators."""

    def launch(rows=1, people=(ann, bob, cai), **settings):
        if rows:
            owner.upload(texts.jsonl(*(campaigns.rows(rows) if isinstance(rows, int) else rows)))
            work()
        return campaigns.start(owner, people, **settings)

    return launch
