"""How the diff agrees with people's labels, beside ROUGE-1 and `alignment`, as a Markdown table."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import correlation, fmean
from typing import Any, Protocol

import click

from benchmarks.labelled import DATA, SUMMARIES, reported_sets, rows_of, sample_sentences
from faithreview.engine.checker.findings import Case
from faithreview.engine.diff.coverage import wording_of
from faithreview.engine.files.rows import Row
from faithreview.engine.metrics.alignment import Alignment
from faithreview.engine.metrics.diff import Diff
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import sentences_of, split_sentences
from faithreview.engine.text.spans import Span

_COVERAGE = {"realsumm": "REALSumm", "pyrxsum": "PyrXSum"}
_PARTS = ("recall", "facts", "sentences", "omissions", "cost")
_FIRST = 3

#: A summary with its `reference`, and which of that's `facts` people found in it.
Judged = dict[str, Any]


class Method(Protocol):
    def recall(self, case: Case) -> float:
        """Of the case's source, which is a reference."""

    def holds(self, case: Case) -> bool:
        """Whether the summary holds all of the case's source, which is one fact."""

    def objects(self, case: Case) -> bool:
        """Whether the one wanted sentence shows an extra or a changed chunk."""

    def missed(self, case: Case) -> list[Span]:
        """What the summary leaves out of its source, in the order shown."""


class ByMetric:
    def __init__(self, kind: type[Diff | Alignment], fast: bool) -> None:
        self._source = kind(fast=fast, against="source")
        self._reference = kind(fast=fast, against="reference")
        self._source.load()

    def recall(self, case: Case) -> float:
        return float(self._against_reference(case)["recall"])

    def holds(self, case: Case) -> bool:
        details = self._against_reference(case)
        return not details["missed_reference_chunks"] and not _has_change(details)

    def objects(self, case: Case) -> bool:
        details = self._source.score([case])[0].details
        return bool(details["extra_output_chunks"]) or _has_change(details)

    def missed(self, case: Case) -> list[Span]:
        chunks: Any = self._source.score([case])[0].details["missed_reference_chunks"]
        return [Span(c["reference_text"], c["reference_start"], c["reference_end"]) for c in chunks]

    def _against_reference(self, case: Case) -> Any:
        # What the diff misses in a reference does not depend on the summary's own verdicts.
        is_diff = isinstance(self._reference, Diff)
        return self._reference.score([replace(case, wanted=()) if is_diff else case])[0].details


class Rouge:
    """ROUGE-1 with stemming."""

    def recall(self, case: Case) -> float:
        return _overlap(case.source.text, case.summary)

    def holds(self, case: Case) -> bool:
        return self.recall(case) >= 0.6

    def objects(self, case: Case) -> bool:
        return _overlap(case.sentences[case.positions[0]].text, case.source.text) < 0.8

    def missed(self, case: Case) -> list[Span]:
        """The sentences with the most words that the summary lacks."""
        known = _words(case.summary)
        return sorted(sentences_of(case.source), key=lambda s: -(_words(s.text) - known).total())


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--method", "names", type=click.Choice(["diff", "alignment", "rouge"]), multiple=True)
@click.option("--part", "parts", type=click.Choice(_PARTS), multiple=True)
@click.option("--articles", default=25, help="For recall, from each set.")
@click.option("--systems", default=6, help="Summaries of each article.")
@click.option("--facts", default=100, help="Held facts, and as many missed ones, from each set.")
@click.option("--sentences", default=12, help="Sound ones, and as many faulty, from each set.")
@click.option("--development", is_flag=True, help="Use the articles that choices were made on.")
@click.option("--fast", is_flag=True)
def main(
    data: Path,
    names: Sequence[str],
    parts: Sequence[str],
    articles: int,
    systems: int,
    facts: int,
    sentences: int,
    development: bool,
    fast: bool,
) -> None:
    """DATA holds coverage/, sentences/ and omissions.jsonl. By default it runs everything."""
    coverage = {
        title: judged_summaries(data / "coverage" / f"{name}.jsonl", development)
        for name, title in _COVERAGE.items()
    }
    print("| Method | Measure | Result | Seconds |\n|---|---|---|---|")
    for name in names or ("diff", "alignment", "rouge"):
        kind = {"diff": Diff, "alignment": Alignment}.get(name)
        method = ByMetric(kind, fast) if kind else Rouge()
        measures = {
            "recall": recall_rows(method, coverage, articles, systems),
            "facts": fact_rows(method, coverage, facts),
            "sentences": sentence_rows(method, data, sentences),
            "omissions": omission_rows(method, data),
            "cost": cost_rows(fast) if kind is Diff else iter(()),
        }
        started = time.process_time()
        for measure, result in (row for part in parts or _PARTS for row in measures[part]):
            now = time.process_time()
            print(f"| {name} | {measure} | {result} | {now - started:.0f} |", flush=True)
            started = now


def judged_summaries(path: Path, development: bool) -> list[Judged]:
    """The files number their articles 0, 2, 4 and so on. Every other one is for development."""
    rows = map(json.loads, path.read_bytes().splitlines())
    return [row for row in rows if (row["article"] % 4 == 0) == development]


def recall_rows(
    method: Method, coverage: dict[str, list[Judged]], articles: int, systems: int
) -> Iterator[tuple[str, str]]:
    for title, rows in coverage.items():
        found = [
            _pearson(
                [method.recall(_case(row["summary"], row["reference"])) for row in group],
                [row["recall"] for row in group],
            )
            for group in sampled_articles(rows, articles, systems)
        ]
        low, high = _interval(found)
        result = f"{fmean(found):.2f} ({low:.2f} to {high:.2f}), {len(found)} articles"
        yield f"Recall, Pearson per article: {title}", result


def sampled_articles(rows: Iterable[Judged], articles: int, systems: int) -> list[list[Judged]]:
    """An article whose summaries people all scored alike has no correlation, and is left out."""
    by_article = defaultdict(list)
    for row in rows:
        by_article[row["article"]].append(row)
    groups = (_sample(group, systems, seed) for seed, group in by_article.items())
    return [g for g in groups if len({row["recall"] for row in g}) > 1][:articles]


def fact_rows(
    method: Method, coverage: dict[str, list[Judged]], most: int
) -> Iterator[tuple[str, str]]:
    for title, rows in coverage.items():
        held, missed = (
            fmean(method.holds(case) == label for case in sampled_facts(rows, label, most))
            for label in (True, False)
        )
        result = f"{(held + missed) / 2:.2f} (held {held:.0%}, missed {missed:.0%})"
        yield f"Listed facts, balanced accuracy: {title}", result


def sampled_facts(rows: Iterable[Judged], is_held: bool, most: int) -> list[Case]:
    facts = [(r, f["text"]) for r in rows for f in r["facts"] if f["present"] == is_held]
    return [_case(row["summary"], text) for row, text in _sample(facts, most, seed=0)]


def sentence_rows(method: Method, data: Path, most: int) -> Iterator[tuple[str, str]]:
    shown: dict[bool, list[bool]] = {True: [], False: []}
    for name in SUMMARIES:
        for row in sample_sentences(reported_sets(data)[name], most):
            for at, label in enumerate(row.sentence_labels):
                if label is not None:
                    case = Case(row.context, row.summary, row.sentences, wanted=(at,))
                    shown[label].append(method.objects(case))
    result = " / ".join(f"{fmean(each):.0%} of {len(each)}" for each in shown.values())
    yield "Sound / faulty sentences that show an extra or changed chunk", result


def omission_rows(method: Method, data: Path) -> Iterator[tuple[str, str]]:
    for path in (data / "omissions.jsonl", DATA / "omissions_heldout.jsonl"):
        ranks = [_rank(row, method) for row in rows_of(path)]
        first, early = (sum(0 < rank <= most for rank in ranks) for most in (1, _FIRST))
        result = f"{early} of {len(ranks)} (first in {first})"
        yield f"The important omission is among the first three: {path.name}", result


def cost_rows(fast: bool) -> Iterator[tuple[str, str]]:
    """One summary against a source of many unrelated texts, which no other part has read."""
    rows = rows_of(DATA / "planted_tune.jsonl")
    source = "\n\n".join(dict.fromkeys(row.context.text for row in rows))
    case, metric = _case(rows[0].summary, source), Diff(fast=fast)
    metric.coverage(_case("It loads.", "This only loads the models."), [])
    started = time.process_time()
    [findings] = Fidelity(fast=fast).find([case])
    checked = time.process_time()
    metric.coverage(case, findings)
    ratio = (time.process_time() - checked) / (checked - started)
    yield f"Omissions' time over the check's, on {len(source.split()):,} words", f"{ratio:.2f}"


def _rank(row: Row, method: Method) -> int:
    """From 1, or 0 if it is not shown."""
    missed = method.missed(Case(row.context, row.summary, row.sentences))
    starts = {text: row.context.text.index(text) for text in row.own_columns["omitted"]}
    wanted = [Span(text, start, start + len(text)) for text, start in starts.items()]
    return next((n for n, each in enumerate(missed, 1) if any(map(each.overlaps, wanted))), 0)


def _case(summary: str, other: str) -> Case:
    summary = canonical(summary)
    return Case(Document.of(other), summary, tuple(split_sentences(summary)))


def _has_change(details: Any) -> bool:
    return any(pair["changed"] for pair in details["matched_pairs"])


def _words(text: str) -> Counter[str]:
    return Counter(word.stem for word in wording_of(text).words)


def _overlap(text: str, other: str) -> float:
    words = _words(text)
    return (words & _words(other)).total() / (words.total() or 1)


def _sample(items: list[Any], most: int, seed: int) -> list[Any]:
    """A smaller sample is part of a larger one."""
    return random.Random(seed).sample(items, len(items))[:most]


def _pearson(found: Sequence[float], wanted: Sequence[float]) -> float:
    """A method that scores all of an article's summaries alike gets 0."""
    return correlation(found, wanted) if len(set(found)) > 1 else 0


def _interval(values: Sequence[float]) -> tuple[float, float]:
    """95%, from resampling."""
    chance = random.Random(0)
    means = sorted(fmean(chance.choices(values, k=len(values))) for _ in range(1000))
    return means[25], means[-26]


if __name__ == "__main__":
    main()
