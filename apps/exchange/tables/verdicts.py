"""The verdicts table: one record per sentence."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from apps.corpus.models import Decision, Placement, Revision, Source
from apps.exchange.tables.base import Record, Table
from apps.review.lines import Line, Passage, lines_of
from apps.scoring.models import Configuration
from faithreview.engine.files.writers import Layout

FIELDS = (
    *("summary_id", "summary_key", "title", "system", "batch", "revision", "position"),
    *("sentence", "start", "end", "status", "final_verdict", "decided_by"),
    *("verdict", "score", "error_type", "reason", "spans", "quotes", "caveat", "model"),
    *("judgment", "judgment_error_type", "judgment_spans", "judgment_quotes", "note", "kept"),
    *("judged_by", "judged_at", "signed_off_by", "signed_off_at"),
    *("label", "summary_label", "against", "source_sha256"),
)
_TEXT_FIELDS = ("summary", "source")
_PASSAGES = frozenset({"spans", "quotes", "judgment_spans", "judgment_quotes"})
_SUMMARIES_AT_A_TIME = 250


class Verdicts(Table):
    label = "Verdicts and judgments: a row for each sentence"

    @property
    def layout(self) -> Layout:
        texts = _TEXT_FIELDS if self.with_texts else ()
        return Layout((*FIELDS, *texts, *self._own_columns.values()), _PASSAGES)

    @property
    def summaries_at_a_time(self) -> int:
        return super().summaries_at_a_time if self.with_texts else _SUMMARIES_AT_A_TIME

    @cached_property
    def _own_columns(self) -> dict[str, str]:
        """The user's imported columns, and the names that they get beside ours."""
        taken = {*Layout(FIELDS, _PASSAGES).columns, *_TEXT_FIELDS}
        batches = self.project.batches.filter(pk__in=self.summaries.values("batch")).order_by("pk")
        names: dict[str, str] = {}
        for column in dict.fromkeys(name for batch in batches for name in batch.columns):
            names[column] = column
            while names[column] in taken:
                names[column] = f"imported_{names[column]}"
            taken.add(names[column])
        return names

    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]:
        revisions = revisions.select_related("summary__batch", "summary__signed_off_by")
        sources = Source.objects.only("sha256", *["text"] * self.with_texts).in_bulk(
            {revision.source_id or revision.reference_id for revision in revisions}
        )
        shared = {revision.pk: self._shared(revision, sources) for revision in revisions}
        placements = Placement.objects.filter(revision__in=shared)
        lines = lines_of(placements.order_by("revision__summary", "revision__number", "position"))
        models = {each.pk: str(each) for each in Configuration.objects.filter(project=self.project)}
        for line in lines:
            yield shared[line.placement.revision_id] | _of_line(line, models)

    def _shared(self, revision: Revision, sources: dict[Any, Source]) -> Record:
        """The fields that all sentences of a revision have in common."""
        summary, source = revision.summary, sources[revision.source_id or revision.reference_id]
        signer = summary.signed_off_by if revision.number == summary.revision_number else None
        return {
            **{name: summary.extra.get(column) for column, name in self._own_columns.items()},
            **({"summary": revision.text, "source": source.text} if self.with_texts else {}),
            "summary_id": summary.external_id,
            "summary_key": summary.key,
            "title": summary.title,
            "system": summary.system or None,
            "batch": summary.batch.name,
            "revision": revision.number,
            "signed_off_by": signer and signer.email,
            "signed_off_at": signer and _time(summary.signed_off_at),
            "summary_label": _label(summary.label) if revision.number == 1 else None,
            "against": revision.against,
            "source_sha256": source.sha256,
        }


def _of_line(line: Line, models: dict[int, str]) -> Record:
    sentence, span = line.sentence, line.placement.span
    record: Record = {
        "position": line.placement.position + 1,
        "sentence": span.text,
        "start": span.start,
        "end": span.end,
        "status": Decision.NO_CLAIM.value if line.outcome == Decision.NO_CLAIM else sentence.status,
        "final_verdict": sentence.final_verdict or None,
        "decided_by": sentence.decided_by or None,
        "label": _label(sentence.label),
        "kept": sentence.kept,
        **{field: [] for field in _PASSAGES},
    }
    if verdict := line.verdict:
        record |= {
            "verdict": sentence.verdict or None,
            "score": sentence.score,
            "error_type": sentence.error_type or None,
            "reason": line.reason or None,
            "spans": _shifted(line.flag.spans if line.flag else [], span.start),
            "quotes": verdict.quotes,
            "caveat": verdict.caveat or None,
            "model": models[verdict.configuration_id],
        }
    if (judgment := line.judgment) and (judgment.decision or judgment.note or judgment.quotes):
        record |= {
            "judgment": (sentence.judgment and sentence.final_verdict) or None,
            "judgment_error_type": judgment.error_type or None,
            "judgment_spans": _shifted(judgment.spans, span.start),
            "judgment_quotes": judgment.quotes,
            "note": judgment.note or None,
            "judged_by": judgment.author.email,
            "judged_at": _time(judgment.created_at),
        }
    return record


def _shifted(spans: list[Passage], by: int) -> list[Passage]:
    return [span | {"start": span["start"] + by, "end": span["end"] + by} for span in spans]


def _label(label: bool | None) -> int | None:
    return None if label is None else int(label)


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
