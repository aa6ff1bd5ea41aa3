import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import HfApi, constants

from faithreview.engine.checker import settings
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.base import LlmUse
from faithreview.engine.models import hub
from faithreview.engine.models.pins import PINS

PINNED = "sentence-transformers/all-MiniLM-L6-v2"
OTHER_COMMIT = "a" * 40
#: It has never been downloaded for a test, so no commit of it is known to work.
UNPINNED = {"MingZhong/unieval-fact"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Put models into an empty cache, with the hub out of reach."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def put(name, commit, branch=None):
        top = tmp_path / f"models--{name.replace('/', '--')}"
        (folder := top / "snapshots" / commit).mkdir(parents=True)
        for file in ("config.json", "tokenizer.json", "model.safetensors"):
            (folder / file).write_text("{}")
        if branch:
            (top / "refs").mkdir(exist_ok=True)
            (top / "refs" / branch).write_text(commit)

    return put


def test_every_default_model_is_pinned_to_a_commit():
    local = [kind() for kind in METRICS.values() if kind.llm_use is not LlmUse.ALWAYS]
    defaults = {name for metric in local for name in metric.local_models}
    defaults |= {value for name, value in vars(settings).items() if name.endswith("_MODEL")}

    assert defaults - PINS.keys() == UNPINNED
    assert all(re.fullmatch("[0-9a-f]{40}", commit) for commit in PINS.values())


def test_the_pinned_commit_is_used_offline_though_main_has_moved_on(cache):
    cache(PINNED, PINS[PINNED])
    cache(PINNED, OTHER_COMMIT, "main")

    hub.require(PINNED)

    assert hub.is_downloaded(PINNED)
    assert hub.fetch(PINNED).revision == PINS[PINNED]


@pytest.mark.parametrize("get", [hub.fetch, hub.fetch_config, hub.require])
def test_another_commit_does_not_stand_in_for_the_pinned_one(cache, get):
    cache(PINNED, OTHER_COMMIT, "main")

    assert not hub.is_downloaded(PINNED)
    with pytest.raises(ModelUnavailableError, match=f"at commit {PINS[PINNED]}"):
        get(PINNED)


@pytest.mark.parametrize(
    "name",
    ["owner/model", f"owner/model@{OTHER_COMMIT}", f"{PINNED}@{OTHER_COMMIT}", f"{PINNED}@v2"],
)
def test_a_user_names_a_model_with_or_without_a_revision(cache, name):
    cache("owner/model", OTHER_COMMIT, "main")
    cache(PINNED, PINS[PINNED], "main")
    cache(PINNED, OTHER_COMMIT, "v2")

    checkpoint = hub.fetch(name)

    assert (checkpoint.name, checkpoint.revision) == (name, OTHER_COMMIT)


def test_a_folder_may_have_an_at_sign_in_its_name(tmp_path):
    (folder := tmp_path / "model@v2").mkdir()

    assert hub.fetch(str(folder)).folder == folder


@pytest.mark.parametrize("get", [hub.fetch, hub.require])
@pytest.mark.parametrize("name", [f"{PINNED}@", f"{PINNED}@../main"])
def test_a_malformed_revision_is_explained(cache, get, name):
    with pytest.raises(ModelUnavailableError, match="Check the spelling"):
        get(name)


def test_the_hub_is_asked_for_the_pinned_commit(cache, monkeypatch):
    asked = []

    def model_info(_, name, revision, **options):
        asked.append((name, revision))
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename="model.safetensors", size=1)])

    def download(name, revision, *_):
        asked.append((name, revision))
        return Path(revision)

    monkeypatch.setattr(HfApi, "model_info", model_info)
    monkeypatch.setattr(hub, "download", download)

    hub.require(PINNED)
    hub.fetch(PINNED)

    assert asked == [(PINNED, PINS[PINNED])] * 4


@pytest.mark.models
@pytest.mark.parametrize("name", PINS)
def test_the_hub_has_each_pinned_commit(name, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))

    hub.require(name)

    assert hub.fetch_config(name).revision == PINS[name]
