import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from apps.accounts import tokens
from apps.accounts.models import Token, User

_MINUTE = 60


class TokenAuthentication(BaseAuthentication):
    """Cookies count for nothing here, so no other site can make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        if token := tokens.use(secret.strip()):
            return token.user, token
        raise AuthenticationFailed(
            "That token is unknown, has been revoked, or was suspended by a restore."
        )

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class RateLimit(BaseThrottle):
    """Counts each person's requests in the minute from their first, across all web processes.

    DRF's own throttles read and write a whole list of times, and so lose simultaneous requests.
    """

    def allow_request(self, request: Request, view: object) -> bool:
        now, name = time.time(), f"requests:{request.user.pk}"
        start = cache.get_or_set(name, now, _MINUTE) or now
        self._left = start + _MINUTE - now
        cache.add(counter := f"{name}:{start}", 0, 2 * _MINUTE)
        return (cache.incr(counter) or 0) <= settings.API_RATE

    def wait(self) -> float:
        return max(self._left, 1)
