from collections import Counter, defaultdict
from typing import Any

from django.db import migrations, models

_AT_A_TIME = 300
_FAULT = "not_backed"


def count_findings(apps: Any, _: Any) -> None:
    summaries, last = apps.get_model("corpus.Summary").objects, 0
    while some := list(summaries.filter(pk__gt=last).only("pk").order_by("pk")[:_AT_A_TIME]):
        originals = _originals_of(apps, some)
        for summary in some:
            own = originals[summary.pk].values()
            found = Counter(name for each in own for name in _findings(*each))
            summary.original_checked = sum(status == "checked" for status, *_ in own)
            summary.original_findings = " ".join(f"{name}:{found[name]}" for name in sorted(found))
        summaries.bulk_update(some, ["original_checked", "original_findings"])
        last = some[-1].pk


def _originals_of(apps: Any, summaries: list[Any]) -> dict[int, dict[int, list[str]]]:
    """Each original sentence's state, with the judgment of the last copy of its words."""
    placed = apps.get_model("corpus.Placement").objects.filter(revision__summary__in=summaries)
    fields = ("copy_of", "pk", "status", "verdict", "error_type", "judgment")
    rows = placed.order_by("revision__number").values_list(
        "revision__summary", "revision__number", *(f"sentence__{name}" for name in fields)
    )
    originals: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for summary, number, first, pk, *state in rows:
        if number == 1:
            originals[summary][pk] = state
        elif original := originals[summary].get(first or pk):
            original[-1] = state[-1]
    return originals


def _findings(status: str, verdict: str, error_type: str, judgment: str) -> list[str]:
    if verdict == _FAULT:
        ruling = ["upheld"] if judgment == _FAULT else ["overruled", "disagree"] * bool(judgment)
        return [*filter(None, ["flagged", error_type]), *ruling]
    return ["missed", "disagree"] * (judgment == _FAULT and status in ("checked", "no_claim"))


class Migration(migrations.Migration):
    # The second works out which sentences are copies.
    dependencies = [("corpus", "0011_own_columns"), ("review", "0003_own_words")]

    operations = [
        migrations.RemoveIndex("summary", "summary_by_system"),
        migrations.AddField("summary", "original_checked", models.PositiveIntegerField(default=0)),
        migrations.AddField("summary", "original_findings", models.TextField(blank=True)),
        migrations.AddIndex(
            "summary",
            models.Index(
                fields=["project", "system", "original_findings", "original_checked"],
                name="summary_by_system",
            ),
        ),
        migrations.RunPython(count_findings, migrations.RunPython.noop),
    ]
