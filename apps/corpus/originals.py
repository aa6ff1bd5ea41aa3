"""What was found of a summary's sentences as they came in, so that fixes don't flatter its system.

A summary keeps it as text, such as "figure:2 flagged:2 upheld:1". Summaries that are alike then
share a value, by which the database can count them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import Q

from apps.corpus.models import Decision, Placement, Sentence, Summary
from faithreview.engine.results import Status


def recount(summary: Summary, current: Sequence[Sentence]) -> None:
    judged = (
        _judged_originals(summary)
        if summary.revision_number > 1
        else [(s, s.judgment) for s in current]
    )
    found = Counter(name for each in judged for name in _findings(*each))
    summary.original_checked = sum(sentence.status == Status.CHECKED for sentence, _ in judged)
    summary.original_findings = " ".join(f"{name}:{found[name]}" for name in sorted(found))


def findings_in(stored: str) -> dict[str, int]:
    pairs = (each.split(":") for each in stored.split())
    return {name: int(count) for name, count in pairs}


def has(finding: str) -> Q:
    """Matches the summaries in which a sentence has it."""
    return Q(original_findings__contains=f"{finding}:")


def _judged_originals(summary: Summary) -> list[tuple[Sentence, str]]:
    """A fix has "It was paid for" checked again as a copy, whose judgment then counts for it."""
    placed = Placement.objects.filter(revision__summary=summary)
    originals = Sentence.objects.filter(pk__in=placed.filter(revision__number=1).values("sentence"))
    words = placed.order_by("revision__number").values_list(
        "sentence__copy_of", "sentence", "sentence__judgment"
    )
    last = {first or pk: judgment for first, pk, judgment in words}
    return [(sentence, last[sentence.pk]) for sentence in originals.defer("text")]


def _findings(sentence: Sentence, judgment: str) -> Iterator[str]:
    if sentence.verdict == Decision.NOT_BACKED:
        yield from filter(None, ["flagged", sentence.error_type])
        if judgment:
            yield from ["upheld"] if judgment == Decision.NOT_BACKED else ["overruled", "disagree"]
    elif judgment == Decision.NOT_BACKED and sentence.checkers_decision:
        yield from ["missed", "disagree"]
