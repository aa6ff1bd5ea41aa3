"""Several web processes act as one site."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support import servers
from tests.support.remote import EMAIL
from tests.support.site import eventually


def web_children(server):
    command = ["pgrep", "-P", str(server.pid), "-f", "spawn_main"]
    return [int(pid) for pid in subprocess.run(command, capture_output=True).stdout.split()]


def test_they_need_redis(site):
    assert "Set REDIS_URL" in site.run("serve", "--processes", 2, "--port", 0, status=2).stderr


def test_they_share_a_rate_limit_outlive_redis_and_end_together(site, tmp_path):
    headers = {"Authorization": f"Bearer {site.token_for_admin(EMAIL)}"}

    def ask(_=None):
        address = f"{site.url}api/v1/projects/"
        return httpx.get(address, headers=headers, timeout=60, trust_env=False).status_code

    with servers.redis(tmp_path, "--save", "") as redis:
        settings = {"REDIS_URL": f"redis://127.0.0.1:{redis.port}/0", "FAITHREVIEW_API_RATE": "5"}
        server = site.serve("--processes", 2, "--no-worker", **settings)
        [child] = eventually(lambda: web_children(server))
        os.kill(server.pid, signal.SIGSTOP)
        by_the_child = [ask() for _ in range(3)]
        os.kill(server.pid, signal.SIGCONT)
        os.kill(child, signal.SIGKILL)
        with ThreadPoolExecutor(4) as pool:
            by_the_parent = sorted(pool.map(ask, range(4)))

    assert (by_the_child, by_the_parent) == ([200] * 3, [200, 200, 429, 429])
    assert ask() == 200
    [restarted] = eventually(lambda: set(web_children(server)) - {child})
    server.kill()
    status = ["ps", "-o", "stat=", "-p", str(restarted)]
    eventually(lambda: subprocess.run(status, capture_output=True).stdout[:1] in (b"", b"Z"))
