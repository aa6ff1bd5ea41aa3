"""Reads the configuration from the environment. A bad value stops the start with a hint."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from faithreview.engine.errors import InputError
from faithreview.engine.llm import endpoints


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, *choices: str) -> str:
    """Return the value of `name`, whose default is the first choice."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}.")
    return value


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, such as {default}.")
    return int(value)


def home() -> Path:
    default = platformdirs.user_data_dir("faithreview", appauthor=False)
    path = Path(text("FAITHREVIEW_HOME", default)).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Data cannot be kept in {path}: {error.strerror}. "
            "Set FAITHREVIEW_HOME to a folder that you can write to."
        ) from error
    return path


def secret_key(home: Path) -> str:
    if key := text("FAITHREVIEW_SECRET_KEY"):
        return key
    path = home / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def site_url() -> str:
    url = text("FAITHREVIEW_URL", "http://127.0.0.1:8000").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        raise ImproperlyConfigured(
            "FAITHREVIEW_URL must be an address with no path, such as https://review.example.com."
        )
    return url


def database(home: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    config: dict[str, Any] = _database_at(url) if url else {"NAME": home / "faithreview.sqlite3"}
    config.update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
    if config.setdefault("ENGINE", "django.db.backends.sqlite3").endswith("sqlite3"):
        config["OPTIONS"] = {
            # Taking the write lock up front makes writers queue, where an upgrade would fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    return config


def _database_at(url: str) -> dict[str, Any]:
    if url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        with suppress(ValueError):
            return dict(dj_database_url.parse(url))
    raise ImproperlyConfigured(
        "DATABASE_URL must look like postgresql://user:password@host:5432/name, "
        "with any special characters in the password percent-encoded."
    )


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")
    return url


def check_llms() -> None:
    """They are read where they are used, so that no key is ever among the settings."""
    try:
        endpoints.configured()
    except InputError as error:
        raise ImproperlyConfigured(str(error)) from error
