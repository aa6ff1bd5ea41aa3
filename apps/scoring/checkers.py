"""The loaded checker of a worker process, and the configuration that describes it."""

import hashlib
import json
import logging
from functools import lru_cache

from django.conf import settings

from apps.accounts.models import Project
from apps.jobs.kinds import PostponedError
from apps.jobs.leases import Lease, Step
from apps.scoring.models import CheckerChoice, Configuration
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.settings import CHECKER_VERSION, CheckerSettings
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.models.downloads import Download

logger = logging.getLogger(__name__)

_MEGABYTE = 10**6


def settings_of(project: Project) -> CheckerSettings:
    return CheckerSettings(settings.CHECKER_MODEL, CheckerChoice.of(project).fast)


def load(project: Project, lease: Lease) -> LocalChecker:
    """Return the project's checker, or postpone the job when its models cannot be had."""
    checker = _checker(settings_of(project))
    try:
        checker.load(_DownloadWatcher(lease))
    except ModelUnavailableError as error:
        raise PostponedError(str(error)) from error
    return checker


def configuration_of(project: Project, checker: LocalChecker, against: str) -> Configuration:
    fields = {
        "metric": "fidelity",
        "settings": {
            "version": CHECKER_VERSION,
            "fast": checker.settings.fast,
            "calibrated": checker.settings.calibrated,
        },
        "model_name": checker.settings.model,
        "model_revision": checker.revision,
        "against": against,
    }
    fingerprint = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
    return project.configurations.get_or_create(fingerprint=fingerprint, defaults=fields)[0]


@lru_cache(maxsize=2)
def _checker(checker_settings: CheckerSettings) -> LocalChecker:
    return LocalChecker(checker_settings)


class _DownloadWatcher:
    """Shows a download on the page, and in the terminal at every tenth of the way."""

    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.logged: set[tuple[str, int]] = set()

    def __call__(self, download: Download) -> None:
        done, total = download.done // _MEGABYTE, download.total // _MEGABYTE
        self.lease.beat(Step(f"Downloading {download.model} (MB)", done, total))
        if (mark := (download.model, 10 * download.done // download.total)) not in self.logged:
            self.logged.add(mark)
            logger.info("Downloading %s: %d of %d MB", download.model, done, total)
