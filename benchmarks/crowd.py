"""Many annotators at once, at a person's pace, while a batch is checked.

It uses PostgreSQL and Redis when DATABASE_URL and REDIS_URL are set.
"""

import random
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import click

from benchmarks import desk, workload
from benchmarks.workload import Caller, in_words
from tests.support.site import eventually

#: Seconds of thought for each sentence: a quick annotator's.
_PACE = (2, 8)
_CHECKED = "SELECT COUNT(*) FROM corpus_sentence WHERE status <> 'pending'"


@click.command()
@click.option("--annotators", default=50)
@click.option("--seconds", default=60)
@click.option("--processes", default=1, help="More than one need REDIS_URL.")
def main(annotators: int, seconds: int, processes: int) -> None:
    with desk.opened("--processes", str(processes)) as site:
        site.import_rows(2000)
        tokens = dict(map(str.split, site.seed("annotators", str(annotators)).splitlines()))
        project = f"projects/{site.project}/"
        campaign = site.call(f"{project}campaigns/", {"name": "Crowd", "people": list(tokens)})
        site.call(f"{project}summaries/bulk/", {"summaries": workload.rows_to_check()})
        [(before,)] = eventually(lambda: [n for n in site.site.query(_CHECKED) if n[0]], 600)

        callers = [Caller(site.call.base, token) for token in tokens.values()]
        end = time.monotonic() + seconds
        with ThreadPoolExecutor(annotators) as pool:
            sent = pool.map(lambda call: _annotate(call, campaign["key"], end), callers)
            acknowledged = sorted(key for keys in sent for key in keys)

        stored = site.site.query('SELECT "key" FROM review_judgment')
        [(after,)] = site.site.query(_CHECKED)
    _report(callers)
    print(f"\nSentences checked meanwhile: {after - before:,}. No request failed.")
    if sorted(uuid.UUID(str(key)) for (key,) in stored) != acknowledged:
        sys.exit("Judgments were lost or doubled.")
    print(f"Each of the {len(acknowledged):,} acknowledged judgments is stored once.")


def _annotate(call: Caller, campaign: str, end: float) -> list[uuid.UUID]:
    """Any failure ends the benchmark."""
    keys = []
    while time.monotonic() < end:
        own = call(f"campaigns/{campaign}/work/next/", {}, "next")["assignment"]
        for sentence in own["sentences"]:
            time.sleep(random.uniform(*_PACE))
            keys.append(uuid.uuid4())
            answer = {"serial": sentence["serial"], "value": "backed", "key": keys[-1].hex}
            call(f"assignments/{own['key']}/judgments/", answer, "save")
        call(f"assignments/{own['key']}/submit/", {}, "submit")
    return keys


def _report(callers: list[Caller]) -> None:
    print("| | Requests | Median | 95th percentile |\n|---|---|---|---|")
    for name in ("next", "save", "submit"):
        times = [each for call in callers for each in call.times[name]]
        slow = quantiles(times, n=20)[-1]
        print(f"| {name} | {len(times):,} | {in_words(median(times))} | {in_words(slow)} |")


if __name__ == "__main__":
    main()
