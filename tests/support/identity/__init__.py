"""A real OpenID Connect provider, and an authenticator app."""

import base64
import hmac
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.servers import free_port, listens, program
from tests.support.site import eventually


@contextmanager
def identity_provider(folder, site_url):
    """Yield the settings with which the site at `site_url` uses it."""
    for name in ("package.json", "provider.mjs"):
        shutil.copy(Path(__file__).with_name(name), folder)
    install = [program("npm", "npm"), "install", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(install, cwd=folder, check=True, capture_output=True)
    port, callback = free_port(), f"{site_url}/sign-in/oidc/callback/"
    with subprocess.Popen(["node", "provider.mjs", str(port), callback], cwd=folder) as process:
        try:
            eventually(lambda: listens(port), 30)
            yield {
                "FAITHREVIEW_OIDC_ISSUER": f"http://127.0.0.1:{port}",
                "FAITHREVIEW_OIDC_CLIENT_ID": "faithreview",
                "FAITHREVIEW_OIDC_CLIENT_SECRET": "a test secret",
                "FAITHREVIEW_OIDC_NAME": "Coast ID",
            }
        finally:
            process.terminate()


def code_for(key):
    """RFC 6238."""
    digest = hmac.digest(base64.b32decode(key), (int(time.time()) // 30).to_bytes(8), "sha1")
    return f"{int.from_bytes(digest[digest[-1] & 15 :][:4]) % 2**31 % 10**6:06}"
