"""One signed request, as the Standard Webhooks specification describes it."""

import hmac
import ipaddress
import json
import socket
import time
from base64 import b64decode, b64encode

import httpx

from apps.core.errors import RefusedError
from apps.webhooks.models import SECRET_PREFIX, Delivery

_SECONDS = 10
# IPv6 ranges that count as global, and lead to the IPv4 address in their last four bytes.
_TRANSLATED = [ipaddress.ip_network(each) for each in ("64:ff9b::/96", "::ffff:0:0/96", "::/96")]


class DeliveryError(RefusedError):
    pass


def addresses_of(url: str, *, may_be_private: bool) -> list[str]:
    """Look the host up, and refuse it if any of its addresses is not on the public internet."""
    try:
        host = httpx.URL(url).raw_host.decode()
        found = [
            str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        ]
    except (OSError, ValueError, httpx.InvalidURL) as error:
        raise DeliveryError("The host's name cannot be looked up.") from error
    if not may_be_private and not all(map(is_public, found)):
        raise DeliveryError("That is a private address, which only an admin can allow.")
    return list(dict.fromkeys(found))


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _TRANSLATED):
            return is_public(str(ipaddress.IPv4Address(address.packed[-4:])))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def send(delivery: Delivery) -> str:
    """Return the outcome, or raise DeliveryError with it."""
    webhook = delivery.webhook
    *others, last = addresses_of(webhook.url, may_be_private=webhook.may_be_private)
    try:
        for address in others:
            try:
                return _post(delivery, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return _post(delivery, last)
    except httpx.TimeoutException as error:
        raise DeliveryError(f"No reply within {_SECONDS} seconds.") from error
    except httpx.ConnectError as error:
        raise DeliveryError(f"Could not connect: {error}") from error
    except httpx.HTTPError as error:
        raise DeliveryError("The reply was not HTTP, or broke off.") from error


def _post(delivery: Delivery, address: str) -> str:
    """Go to the address that was checked. A second lookup could give another, as could a proxy."""
    url = httpx.URL(delivery.webhook.url)
    payload = {
        "type": delivery.event,
        "timestamp": delivery.created_at.isoformat(),
        "data": delivery.data,
    }
    body = json.dumps(payload).encode()
    headers = _signed(delivery, body) | {
        "Host": url.netloc.decode(),
        "Content-Type": "application/json",
    }
    with (
        httpx.Client(timeout=_SECONDS, transport=httpx.HTTPTransport()) as client,
        client.stream(
            "POST",
            url.copy_with(host=address),
            content=body,
            headers=headers,
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as reply,
    ):
        if not reply.is_success:
            raise DeliveryError(
                f"HTTP {reply.status_code}{'. Redirects are not followed.' * reply.is_redirect}"
            )
        return f"HTTP {reply.status_code}"


def _signed(delivery: Delivery, body: bytes) -> dict[str, str]:
    now, key = str(int(time.time())), b64decode(delivery.webhook.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{delivery.key}.{now}.".encode() + body, "sha256")
    return {
        "webhook-id": delivery.key,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
