"""The lead's pages and the API's agreement in a large campaign, beside the list of summaries."""

from functools import partial

import click

from benchmarks import desk
from benchmarks.workload import in_words

_PAGES = {"overview": "", "people": "people/", "results": "results/", "disputes": "disputes/"}


@click.command()
@click.option("--items", default=10_000)
@click.option("--annotators", default=50)
def main(items: int, annotators: int) -> None:
    with desk.opened() as site:
        site.import_rows(items)
        people = site.seed("annotators", str(annotators)).split()[::2]
        project = f"projects/{site.project}/"
        key = site.call(f"{project}campaigns/", {"name": "Large", "people": people})["key"]
        site.seed("answers")
        visit = desk.signed_in(site.site.url)
        for _ in range(3):
            site.call.timed("list", partial(visit, f"{project}summaries/"))
            for name, address in _PAGES.items():
                site.call.timed(name, partial(visit, f"campaigns/{key}/{address}"))
            site.call(f"campaigns/{key}/agreement/", timed_as="agreement")
    times = site.call.medians
    print("| | Median | Against the list |\n|---|---|---|")
    for name in (*_PAGES, "agreement"):
        print(f"| {name} | {in_words(times[name])} | {times[name] / times['list']:.0f}× |")


if __name__ == "__main__":
    main()
