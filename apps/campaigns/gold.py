"""The answers that are known to be right."""

from collections.abc import Iterable

from apps.campaigns.models import Ruling
from apps.corpus.models import Decision, Sentence


def known_answers(revision_ids: Iterable[int]) -> dict[int, str]:
    """By sentence: the latest ruling in any campaign, else the label that it was imported with."""
    sentences = Sentence.objects.filter(placements__revision__in=revision_ids)
    labels = sentences.exclude(label=None).values_list("pk", "label")
    rulings = Ruling.objects.filter(sentence__in=sentences).order_by("made_at")
    imported = {pk: Decision.BACKED if label else Decision.NOT_BACKED for pk, label in labels}
    return {**imported, **dict(rulings.values_list("sentence", "value"))}
