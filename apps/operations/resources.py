"""The state of the site and its machine. Nothing here loads a model or asks a network."""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from apps.operations import failures, queues
from apps.operations.backup import saving
from apps.operations.backup.archive import this_release
from faithreview.engine.checker.settings import (
    MULTILINGUAL_MODEL,
    MULTILINGUAL_SEARCH_MODEL,
    SEARCH_MODEL,
    SECOND_MODEL,
)
from faithreview.engine.metrics import METRICS, configured_model
from faithreview.engine.metrics.base import LlmUse
from faithreview.engine.metrics.fidelity import Fidelity

_LOW_BYTES = 1024**3
_CHECKERS_OTHERS = (SEARCH_MODEL, SECOND_MODEL, MULTILINGUAL_MODEL, MULTILINGUAL_SEARCH_MODEL)


@dataclass(frozen=True)
class LocalModel:
    name: str
    metrics: list[str]
    is_downloaded: bool


@dataclass(frozen=True)
class Disk:
    label: str
    folder: Path
    free: int
    total: int

    @property
    def is_low(self) -> bool:
        return self.free < _LOW_BYTES


@dataclass(frozen=True)
class Database:
    kind: str
    size: int


def overview() -> dict[str, Any]:
    """What both the status page and the API tell."""
    return {
        "version": this_release(),
        "last_backup": saving.last_made_at(),
        "queues": queues.by_lane(),
        "failures": failures.latest(),
        "disks": disks(),
    }


def local_models() -> list[LocalModel]:
    # The hub's client is slow to import, and no other page needs it.
    from faithreview.engine.models.hub import is_downloaded

    users = defaultdict(list)
    for name, kind in METRICS.items():
        if kind.llm_use is not LlmUse.ALWAYS:
            helpers = _CHECKERS_OTHERS if kind is Fidelity else ()
            for model in dict.fromkeys([*kind(configured_model(name)).local_models, *helpers]):
                users[model].append(name)
    return [LocalModel(model, names, is_downloaded(model)) for model, names in users.items()]


def disks() -> list[Disk]:
    from huggingface_hub.constants import HF_HUB_CACHE

    return [_disk("Data", Path(settings.HOME)), _disk("Models", Path(HF_HUB_CACHE).absolute())]


def database() -> Database:
    if connection.vendor == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    else:
        query = "SELECT pg_database_size(current_database())"
    with connection.cursor() as cursor:
        cursor.execute(query)
        return Database(connection.display_name, cursor.fetchone()[0])


def _disk(label: str, folder: Path) -> Disk:
    # The models' folder is made by the first download.
    usage = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists()))
    return Disk(label, folder, usage.free, usage.total)
