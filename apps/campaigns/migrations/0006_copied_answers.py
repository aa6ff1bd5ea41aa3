from collections import defaultdict
from typing import Any

from django.db import migrations, models

_AT_A_TIME = 300


def copy_answers(apps: Any, _: Any) -> None:
    submitted = apps.get_model("campaigns.Assignment").objects.filter(progress="submitted")
    last = 0
    while some := list(
        submitted.filter(pk__gt=last).select_related("review").order_by("pk")[:_AT_A_TIME]
    ):
        _copy(apps, some)
        submitted.bulk_update(some, ["answers", "active_ms"])
        last = some[-1].pk


def _copy(apps: Any, assignments: list[Any]) -> None:
    judgments = apps.get_model("review.Judgment").objects.filter(
        review__in=[each.review_id for each in assignments], is_afterthought=False
    )
    words, spent = {}, defaultdict[int, int](int)
    for review, sentence, value, error_type, active_ms in judgments.order_by("pk").values_list(
        "review", "sentence", "value", "error_type", "active_ms"
    ):
        words[review, sentence] = error_type or value
        spent[review] += active_ms
    placements = apps.get_model("corpus.Placement").objects.filter(
        revision__in=[each.review.revision_id for each in assignments]
    )
    sentences = defaultdict(list)
    for revision, sentence in placements.order_by("position").values_list("revision", "sentence"):
        sentences[revision].append(sentence)
    for each in assignments:
        own = sentences[each.review.revision_id]
        each.answers = " ".join(words[each.review_id, sentence] for sentence in own)
        each.active_ms = spent[each.review_id]


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_explanations"), ("review", "0003_own_words")]

    operations = [
        migrations.AddField("assignment", "answers", models.TextField(blank=True)),
        migrations.AddField("assignment", "active_ms", models.PositiveBigIntegerField(default=0)),
        migrations.RunPython(copy_answers, migrations.RunPython.noop),
    ]
