"""The throughput of two one-thread model workers against one's.

It uses PostgreSQL and Redis when DATABASE_URL and REDIS_URL are set.
"""

import json
import tempfile
import time
from pathlib import Path

import click

from benchmarks import workload
from tests.support.site import Site, eventually, installation

_DONE = "SELECT worker, size FROM jobs_job WHERE lane = 'model' AND state = 'done' ORDER BY id"


@click.command()
@click.option(
    "--jobs", default=3, type=click.IntRange(1, 3), help="Jobs timed for each of the two."
)
def main(jobs: int) -> None:
    # The lone worker goes through the same jobs as the two do together.
    one, two = _summaries_a_second(1, 2 * jobs + 1), _summaries_a_second(2, jobs)
    print(f"Summaries a minute: {60 * one:.1f} with one, {60 * two:.1f} with two: {two / one:.2f}×")


def _summaries_a_second(workers: int, jobs: int) -> float:
    with tempfile.TemporaryDirectory() as folder, installation(Path(folder)) as site:
        site.environment |= {"FAITHREVIEW_THREADS": "1", "OMP_NUM_THREADS": "1"}
        rows = "".join(f"{json.dumps(row)}\n" for row in workload.rows_to_check())
        site.add_admin("lead@example.com")
        for _ in range(workers):
            site.start("worker", "--lane", "model")
        eventually(lambda: len(site.query("SELECT name FROM jobs_worker")) == workers)
        site.start("import", site.file("rows.jsonl", rows.encode()), "--project", "Bench")
        return sum(_rates(site, workers, jobs))


def _rates(site: Site, workers: int, jobs: int) -> list[float]:
    """Each worker's rate from the end of its first job, in which it loads the models."""
    ends: dict[str, dict[int, float]] = {}
    while len(ends) < workers or any(len(own) <= jobs for own in ends.values()):
        time.sleep(0.25)
        totals: dict[str, int] = {}
        for worker, size in site.query(_DONE):
            totals[worker] = totals.get(worker, 0) + size
        for worker, total in totals.items():
            ends.setdefault(worker, {}).setdefault(total, time.monotonic())
    return [(max(own) - min(own)) / (own[max(own)] - own[min(own)]) for own in ends.values()]


if __name__ == "__main__":
    main()
