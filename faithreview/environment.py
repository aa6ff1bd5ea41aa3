"""Reads the configuration from the environment. A bad value stops the start with a hint."""

import os
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

from faithreview.engine.errors import InputError
from faithreview.engine.llm import endpoints
from faithreview.engine.models.hardware import Hardware

# What Django's own check asks of a secret key.
_KEY_LENGTH = 50
_KEY_VARIETY = 5


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def names(name: str, default: str = "") -> list[str]:
    """A list with commas between its items."""
    items = environ.Env.parse_value(text(name, default), list)
    return [each.strip() for each in items if each.strip()]


def choice(name: str, *choices: str) -> str:
    """Return the value of `name`, whose default is the first choice."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}.")
    return value


def number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {least} up, such as {default}."
        )
    return int(value)


def home_path() -> Path:
    default = platformdirs.user_data_dir("faithreview", appauthor=False)
    return Path(text("FAITHREVIEW_HOME", default)).expanduser().resolve()


def home() -> Path:
    """The data folder, which is made if need be."""
    path = home_path()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Data cannot be kept in {path}: {error.strerror}. "
            "Set FAITHREVIEW_HOME to a folder that you can write to."
        ) from error
    return path


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    key = text("FAITHREVIEW_SECRET_KEY") or _stored_key(path)
    if len(key) < _KEY_LENGTH or len(set(key)) < _KEY_VARIETY or key.startswith("django-insecure"):
        raise ImproperlyConfigured(
            f"The secret key is too easy to guess. Give FAITHREVIEW_SECRET_KEY {_KEY_LENGTH} or "
            f"more random characters. With neither that nor the file {path}, one is made for you."
        )
    return key


def _stored_key(path: Path) -> str:
    try:
        if not path.exists():
            _store_new_key(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The secret key cannot be kept in {path}: {error.strerror}. "
            "Set FAITHREVIEW_HOME to a folder that you can write to."
        ) from error


def _store_new_key(path: Path) -> None:
    # A link appears whole or not at all, so processes that start together agree on one key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(secrets.token_urlsafe(_KEY_LENGTH))
        draft.flush()
        os.fsync(draft.fileno())
        path.hardlink_to(draft.name)


def site_url() -> str:
    url = text("FAITHREVIEW_URL", "http://127.0.0.1:8000").rstrip("/").lower()
    parts = _parts_of(url, "http", "https")
    if not parts or parts.path or parts.query or parts.fragment or "@" in parts.netloc:
        raise ImproperlyConfigured(
            "FAITHREVIEW_URL must be an address with no path, such as https://review.example.com."
        )
    return url


def _parts_of(url: str, *schemes: str) -> SplitResult | None:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    return None


def debug(*, public: bool) -> bool:
    wanted = choice("FAITHREVIEW_DEBUG", "0", "1") == "1"
    if wanted and public:
        raise ImproperlyConfigured(
            "FAITHREVIEW_DEBUG shows the site's insides to every visitor, "
            "so it cannot be used with an https address in FAITHREVIEW_URL."
        )
    return wanted


def log_format() -> str:
    wanted = choice("FAITHREVIEW_LOG_FORMAT", "auto", "json", "text")
    if wanted == "auto":
        return "text" if sys.stderr.isatty() else "json"
    return wanted


def database(home: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    config: dict[str, Any] = _database_at(url) if url else {"NAME": home / "faithreview.sqlite3"}
    config.update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
    if config.setdefault("ENGINE", "django.db.backends.sqlite3").endswith("sqlite3"):
        config["OPTIONS"] = {
            # Taking the write lock up front makes writers queue, where an upgrade would fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000"
            ),
        }
    else:
        # By default, a server that has vanished would hold each request for minutes.
        patience = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
        config["OPTIONS"] = patience | config.get("OPTIONS", {})
    return config


def _database_at(url: str) -> dict[str, Any]:
    if url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        with suppress(ValueError):
            return dict(environ.Env.db_url_config(url))
    raise ImproperlyConfigured(
        "DATABASE_URL must look like postgresql://user:password@host:5432/name, "
        "with any special characters in the password percent-encoded."
    )


def redis_url() -> str:
    url = text("REDIS_URL")
    parts = _parts_of(url, "redis", "rediss")
    if url and not (parts and re.fullmatch(r"/?\d*", parts.path)):
        raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")
    if parts and parts.scheme == "rediss":
        # Unless it is told to check, Celery trusts any certificate.
        checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
        return parts._replace(query=urlencode(checks | dict(parse_qsl(parts.query)))).geturl()
    return url


def cache(redis: str, secret_key: str) -> dict[str, Any]:
    """It holds counts and rate limits, so while Redis is away the site goes on without them."""
    if not redis:
        return {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    return {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": redis,
        # Two sites may use one Redis.
        "KEY_PREFIX": f"faithreview:{salted_hmac('cache', '', secret_key).hexdigest()[:8]}",
        "OPTIONS": {
            "IGNORE_EXCEPTIONS": True,
            "SOCKET_CONNECT_TIMEOUT": 0.3,
            "SOCKET_TIMEOUT": 0.3,
        },
    }


def mail() -> dict[str, Any]:
    """Django's EMAIL_ settings. With no server, the host is empty."""
    if not (url := text("FAITHREVIEW_SMTP_URL")):
        return {"EMAIL_HOST": ""}
    if not _parts_of(url, "smtp", "smtp+tls", "smtp+ssl"):
        raise ImproperlyConfigured(
            "FAITHREVIEW_SMTP_URL must look like smtp+tls://user:password@host:587, "
            "or start with smtp+ssl:// or smtp://."
        )
    config: dict[str, Any] = environ.Env.email_url_config(url)
    usual_port = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[urlsplit(url).scheme]
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or usual_port}


def identity_provider() -> dict[str, Any] | None:
    """The OpenID Connect provider, as django-allauth describes one."""
    issuer, client = text("FAITHREVIEW_OIDC_ISSUER"), text("FAITHREVIEW_OIDC_CLIENT_ID")
    if not (issuer or client):
        return None
    parts = _parts_of(issuer, "https", "http")
    is_safe = parts and (parts.scheme == "https" or parts.hostname in ("localhost", "127.0.0.1"))
    if not (is_safe and client):
        raise ImproperlyConfigured(
            "Single sign-on needs an https address in FAITHREVIEW_OIDC_ISSUER, and the id that "
            "your provider gave this site in FAITHREVIEW_OIDC_CLIENT_ID."
        )
    return {
        "provider_id": "oidc",
        "name": text("FAITHREVIEW_OIDC_NAME", "single sign-on"),
        "client_id": client,
        "secret": text("FAITHREVIEW_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }


def check_inference() -> None:
    """Only a worker reads these, at its first job, which is too late to hear of a slip."""
    try:
        Hardware.configured()
    except InputError as error:
        raise ImproperlyConfigured(str(error)) from error


def check_llms() -> None:
    """They are read where they are used, so that no key is ever among the settings."""
    try:
        endpoints.configured()
    except InputError as error:
        raise ImproperlyConfigured(str(error)) from error
