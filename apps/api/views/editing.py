"""Changes to a summary beside a fix, and the views of it beside its sentences."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import summaries as shapes
from apps.api.serializers.base import Overlay
from apps.api.serializers.scoring import ScoreSerializer
from apps.api.views.base import Endpoint, checked
from apps.api.views.summaries import in_full
from apps.corpus.models import Sentence, Summary
from apps.corpus.state import STATE_FIELDS
from apps.review import diff, edits, history
from apps.review.details import Card
from apps.review.forms import SourceForm
from apps.review.lines import lines_of
from apps.scoring import runs
from apps.scoring.models import Score

SUMMARY = shapes.SummaryDetailSerializer


class _Editing(Endpoint):
    def sentence(self, key: str, serial: int) -> tuple[Summary, Sentence]:
        summary = self.summary(key)
        return summary, get_object_or_404(summary.sentences, serial=serial)

    def edited(self, summary: Summary) -> Response:
        summary.refresh_from_db(fields=STATE_FIELDS)
        return Response(in_full(summary))


class Fix(_Editing):
    @extend_schema(request=shapes.FixSerializer, responses=SUMMARY)
    def post(self, request: Request, key: str, serial: int) -> Response:
        """Reword or delete a sentence. That makes a new revision, which is checked.

        To accept a sentence's `suggested_fix`, send it as `text`.
        """
        summary, sentence = self.sentence(key, serial)
        edits.fix(summary, sentence, self.body(shapes.FixSerializer)["text"], by=self.user)
        return self.edited(summary)


class Merge(_Editing):
    @extend_schema(request=None, responses=SUMMARY)
    def post(self, request: Request, key: str, serial: int) -> Response:
        """Make one sentence of this and the next."""
        summary, sentence = self.sentence(key, serial)
        edits.merge_with_next(summary, sentence, by=self.user)
        return self.edited(summary)


class Split(_Editing):
    @extend_schema(request=shapes.SplitSerializer, responses=SUMMARY)
    def post(self, request: Request, key: str, serial: int) -> Response:
        """Make two sentences of one."""
        summary, sentence = self.sentence(key, serial)
        edits.split(summary, sentence, **self.body(shapes.SplitSerializer), by=self.user)
        return self.edited(summary)


class MarkAsClaim(_Editing):
    @extend_schema(request=None, responses=SUMMARY)
    def post(self, request: Request, key: str, serial: int) -> Response:
        """Have a line checked that the checker took for no claim."""
        summary, sentence = self.sentence(key, serial)
        edits.mark_as_claim(summary, sentence, by=self.user)
        return self.edited(summary)


class Source(_Editing):
    @extend_schema(request=shapes.NewSourceSerializer, responses=SUMMARY)
    def put(self, request: Request, key: str) -> Response:
        """Replace the source. Every sentence is checked again."""
        summary, given = self.summary(key), self.body(shapes.NewSourceSerializer)
        edits.replace_source(summary, checked(SourceForm(given)).document, by=self.user)
        return self.edited(summary)


class Restore(_Editing):
    @extend_schema(request=shapes.RestoreSerializer, responses=SUMMARY)
    def post(self, request: Request, key: str) -> Response:
        """Bring an earlier revision back, as a new one."""
        summary, given = self.summary(key), self.body(shapes.RestoreSerializer)
        earlier = get_object_or_404(summary.revisions, number=given["restore"])
        edits.restore(summary, earlier, seen=given["revision"], by=self.user)
        return self.edited(summary)


class Recheck(_Editing):
    @extend_schema(request=None, responses={202: shapes.AcceptedSummarySerializer})
    def post(self, request: Request, key: str) -> Response:
        """Have a summary checked now, as after a failure."""
        runs.check_now((summary := self.summary(key)).current_revision())
        summary.refresh_from_db(fields=STATE_FIELDS)
        return Response(in_full(summary, shapes.AcceptedSummarySerializer), 202)


class History(Endpoint):
    pagination_class = None

    @extend_schema(responses=shapes.EventSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List who judged or changed what, newest first."""
        return Response(
            shapes.EventSerializer(history.events_of(self.summary(key)), many=True).data
        )


class Diff(Endpoint):
    pagination_class = None

    @extend_schema(responses=shapes.ChunkSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the matched, changed and extra claims. The missed ones are under `omissions/`."""
        summary = self.summary(key)
        rows = diff.judged_rows(
            lines_of(summary.project, summary.current_revision().placements.all())
        )
        chunks = [
            Overlay(chunk, serial=row.placement.sentence.serial)
            for row in rows
            for chunk in row.chunks
        ]
        return Response(shapes.ChunkSerializer(chunks, many=True).data)


class SummaryScores(Endpoint):
    @extend_schema(responses=ScoreSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List every score of a summary, from any run."""
        scores = Score.objects.filter(revision__summary=self.summary(key))
        return self.page(
            scores.select_related("configuration", "revision__summary"),
            ScoreSerializer,
            lambda page: [Overlay(each, grade=Card(each).grade) for each in page],
        )
