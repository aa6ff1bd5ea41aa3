"""The verdicts table: one record per sentence."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from apps.corpus.models import Placement, Revision, Source
from apps.exchange.tables.base import Record, Table, as_label, as_time, places_of
from apps.review.lines import Line, lines_of, shifted
from apps.scoring.models import Configuration

_TEXT_FIELDS = ("summary", "source", "reference")
_SUMMARIES_AT_A_TIME = 250


class Verdicts(Table):
    label = "Verdicts and judgments: a row for each sentence"
    fields = (
        *("title", "batch", "revision", "position"),
        *("sentence", "start", "end", "status", "final_verdict", "decided_by"),
        *(
            "verdict",
            "score",
            "error_type",
            "reason",
            "spans",
            "quotes",
            "quote_places",
            "caveat",
            "model",
        ),
        *("judgment", "judgment_error_type", "judgment_spans", "judgment_quotes"),
        *("judgment_quote_places", "note", "kept"),
        *("judged_by", "judged_at", "signed_off_by", "signed_off_at"),
        *("label", "summary_label", "against", "source_sha256"),
    )
    passages = frozenset({"spans", "quotes", "judgment_spans", "judgment_quotes"})

    @property
    def our_fields(self) -> tuple[str, ...]:
        return (*super().our_fields, *(_TEXT_FIELDS if self.with_texts else ()))

    @property
    def summaries_at_aas_time(self) -> int:
        return super().summaries_at_a_time if self.with_texts else _SUMMARIES_AT_A_TIME

    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]:
        revisions = revisions.select_related("summary__batch", "summary__signed_off_by")
        sources = Source.objects.only("sha256", *["text"] * self.with_texts).in_bulk(
            {pk for revision in revisions for pk in (revision.source_id, revision.reference_id)}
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
            **self.about(summary),
            **(_texts(revision, sources) if self.with_texts else {}),
            "title": summary.title,
            "batch": summary.batch.name,
            "revision": revision.number,
            "signed_off_by": signer and signer.email,
            "signed_off_at": signer and as_time(summary.signed_off_at),
            "summary_label": as_label(summary.label) if revision.number == 1 else None,
            "against": revision.against,
            "source_sha256": source.sha256,
        }


def _texts(revision: Revision, sources: dict[Any, Source]) -> Record:
    """`source` is what the quotes index, which is the reference where there is nothing else."""
    first, *rest = (sources[pk].text for pk in (revision.source_id, revision.reference_id) if pk)
    return {"summary": revision.text, "source": first, "reference": rest[0] if rest else None}


def _of_line(line: Line, models: dict[int, str]) -> Record:
    sentence, span = line.sentence, line.placement.span
    record: Record = {
        "position": line.placement.position + 1,
        "sentence": span.text,
        "start": span.start,
        "end": span.end,
        "status": line.status,
        "final_verdict": sentence.final_verdict or None,
        "decided_by": sentence.decided_by or None,
        "label": as_label(sentence.label),
        "kept": sentence.kept,
        **{field: [] for field in Verdicts.passages},
    }
    if verdict := line.verdict:
        record |= {
            "verdict": sentence.verdict or None,
            "score": sentence.score,
            "error_type": sentence.error_type or None,
            "reason": line.reason or None,
            "spans": line.faulty_words,
            "quotes": verdict.quotes,
            "quote_places": places_of(verdict.quotes),
            "caveat": verdict.caveat or None,
            "model": models[verdict.configuration_id],
        }
    if (judgment := line.judgment) and (judgment.decision or judgment.note or judgment.quotes):
        record |= {
            "judgment": (sentence.judgment and sentence.final_verdict) or None,
            "judgment_error_type": judgment.error_type or None,
            "judgment_spans": shifted(judgment.spans, span.start),
            "judgment_quotes": judgment.quotes,
            "judgment_quote_places": places_of(judgment.quotes),
            "note": judgment.note or None,
            "judged_by": judgment.author.email,
            "judged_at": as_time(judgment.created_at),
        }
    return record
