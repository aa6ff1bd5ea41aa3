"""`faithreview check` of one sentence with the models on disk, beside another release's."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

_TEXTS = {"source": "The ferry runs twice a day from 3 May.", "summary": "The ferry runs daily."}


@click.command()
@click.argument("program", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
def main(program: str) -> None:
    """PROGRAM is the other release's `faithreview`, in an environment of its own."""
    commands = {"This release": [sys.executable, "-m", "faithreview"], "The other": [program]}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _TEXTS.items():
            Path(folder, f"{name}.txt").write_text(text)
        # They take turns. The first turn downloads and prepares the models, and is not counted.
        _, *turns = ([_run(each, folder) for each in commands.values()] for _ in range(4))
    runs = [
        [median(column) for column in zip(*own, strict=True)] for own in zip(*turns, strict=True)
    ]
    for name, (seconds, megabytes) in zip(commands, runs, strict=True):
        print(f"{name}: {seconds:.1f} s, {megabytes:,} MB, {seconds / runs[1][0]:.2f}×")


def _run(command: list[str], folder: str) -> tuple[float, int]:
    began = time.perf_counter()
    arguments = [*command, "check", "--source", "source.txt", "--summary", "summary.txt"]
    process = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise click.ClickException(f"{command[0]} failed.")
    return time.perf_counter() - began, usage.ru_maxrss // 1024


if __name__ == "__main__":
    main()
