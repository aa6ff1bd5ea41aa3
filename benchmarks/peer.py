"""faithreview against Label Studio, on the same rows and on SQLite."""

import click

from benchmarks import desk, label_studio
from benchmarks.workload import in_words

#: Each measure of ours, and the peer's that it is set against.
_PAIRS = [
    ("import", "import"),
    ("import", "import with judgments"),
    *((f"{name}{way}", name) for name in ("next", "save", "list") for way in ("", " page")),
    ("export", "export"),
]


@click.command()
@click.argument("program", type=click.Path(exists=True, dir_okay=False))
@click.option("--summaries", default=10_000)
def main(program: str, summaries: int) -> None:
    """PROGRAM is `label-studio`, installed in an environment of its own."""
    ours, _ = desk.measure(summaries)
    theirs = label_studio.measure(program, summaries)
    print("| faithreview | Label Studio | Times as fast |\n|---|---|---|")
    for own, peer in _PAIRS:
        times = f"{own}: {in_words(ours[own])} | {peer}: {in_words(theirs[peer])}"
        print(f"| {times} | {theirs[peer] / ours[own]:.1f} |")


if __name__ == "__main__":
    main()
