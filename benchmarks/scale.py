"""How time and memory grow from 10,000 summaries to ten times as many."""

import click

from benchmarks import desk
from benchmarks.workload import in_words


@click.command()
@click.option("--summaries", default=10_000, help="The smaller size.")
def main(summaries: int) -> None:
    (small, small_memory), (large, large_memory) = map(desk.measure, (summaries, 10 * summaries))
    print(f"| | {summaries:,} | {10 * summaries:,} | Ratio |\n|---|---|---|---|")
    for name, few in small.items():
        many = large[name]
        print(f"| {name} | {in_words(few)} | {in_words(many)} | {many / few:.2f} |")
    for name, few in small_memory.items():
        many = large_memory[name]
        print(f"| {name}, memory | {few} MB | {many} MB | {many / few:.2f} |")


if __name__ == "__main__":
    main()
