"""Rows to store and to check, and a timed HTTP call, for the benchmarks of the site."""

import json
import random
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

#: All summaries but so many have been judged already.
LEFT_TO_JUDGE = 200
STEPS = 30
PAGES = 7


def rows(count: int) -> Iterator[dict[str, str]]:
    """A source of 20 sentences and a summary of 3, each sentence of 20 words."""
    generator = random.Random(0)
    words = [
        "".join(generator.choices("etaoinshrdlu", k=generator.randint(2, 8))) for _ in range(5000)
    ]

    def text(sentences: int) -> str:
        return " ".join(
            f"{' '.join(generator.choices(words, k=20)).capitalize()}." for _ in range(sentences)
        )

    for _ in range(count):
        yield {"source": text(20), "summary": text(3)}


def rows_to_check() -> list[dict[str, str]]:
    """English, which the models read at their usual pace. No source comes twice."""
    files = sorted(Path(__file__).with_name("data").glob("planted_*.jsonl"))
    cases = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
    summaries = {case["source"]: case["summary"] for case in cases}
    return [{"source": source, "summary": summary} for source, summary in summaries.items()]


class Caller:
    """Calls a JSON API, each time on a new connection, and keeps the times under a name."""

    def __init__(self, base: str, token: str) -> None:
        self.base = base
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        self.times: dict[str, list[float]] = {}

    def __call__(self, path: str, body: object = None, timed_as: str = "") -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            path if "://" in path else self.base + path, data, self.headers
        )
        reply, content = self.timed(timed_as, lambda: _fetch(request))
        return json.loads(content) if "json" in reply.get("Content-Type", "") else content

    def timed(self, name: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        result = work()
        self.times.setdefault(name, []).append(time.perf_counter() - start)
        return result

    @property
    def medians(self) -> dict[str, float]:
        return {name: median(times) for name, times in self.times.items() if name}


def peak_megabytes(pid: int) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) // 1024


def in_words(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def _fetch(request: urllib.request.Request) -> tuple[Any, bytes]:
    with urllib.request.urlopen(request, timeout=900) as reply:
        return reply.headers, reply.read()
