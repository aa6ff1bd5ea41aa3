import json
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import admit
from apps.accounts.models import Project, Role
from apps.api.jobs import wait_for
from apps.api.serializers import summaries as shapes
from apps.api.serializers.base import Overlay, Shape
from apps.api.serializers.files import ImportSerializer
from apps.api.views.base import Endpoint, accepted, checked, filter_of
from apps.corpus import deletion
from apps.corpus.access import summary_for
from apps.corpus.models import Summary
from apps.exchange import imports
from apps.exchange.forms.importing import PasteForm
from apps.jobs.models import JobState, Priority
from apps.review.lines import lines_of
from faithreview.engine.files import parsing
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import Row

ADDED = {200: shapes.AcceptedSummarySerializer, 202: shapes.AcceptedSummarySerializer}


def in_full(summary: Summary, shape: type[Shape] = shapes.SummaryDetailSerializer) -> Any:
    revision = summary.current_revision()
    lines = lines_of(summary.project, revision.placements.all())
    return shape(Overlay(summary, shown=revision, lines=lines)).data


class _Adding(Endpoint):
    def row(self) -> Row:
        if not isinstance(self.request.data, dict):
            raise ValidationError("Send one object. Several go to summaries/bulk/.")
        row, *others = parsing.parse_values(self.request.data)
        if others:
            raise ValidationError("This holds several summaries. Send it to summaries/bulk/.")
        return row

    def add(
        self, project: Project, row: Row, file: "UploadedFile[bytes] | None" = None, wait: int = 0
    ) -> Response:
        # Behind what someone has pasted and is looking at, and ahead of any batch.
        added, _ = imports.paste(project, row, by=self.user, priority=Priority.SOON, file=file)
        if wait:
            wait_for(added.job_group, wait)
        data = in_full(summary_for(self.user, added.key), shapes.AcceptedSummarySerializer)
        is_over = data["job"]["state"] not in (JobState.WAITING, JobState.RUNNING)
        return Response(data) if is_over else accepted(data)


class Summaries(_Adding):
    @extend_schema(
        parameters=[shapes.FilterSerializer], responses=shapes.SummarySerializer(many=True)
    )
    def get(self, request: Request, key: str) -> Response:
        """List a project's summaries."""
        project = self.project(key, Role.VIEWER)
        found = filter_of(project, self.query()).summaries().select_related("batch", "assignee")
        rows = found.defer("own_columns", "batch__columns")
        return self.page_of_findings(project, "pk", rows, shapes.SummarySerializer)

    @extend_schema(request=shapes.NewSummarySerializer, responses=ADDED)
    def post(self, request: Request, key: str) -> Response:
        """Add one summary and have it checked. One that is here already is not added again."""
        return self.add(self.project(key), self.row())


class Check(_Adding):
    @extend_schema(
        parameters=[shapes.WaitSerializer], request=shapes.NewSummarySerializer, responses=ADDED
    )
    def post(self, request: Request, key: str) -> Response:
        """Add one summary and wait for its verdicts. After a 202, send it again or poll its job."""
        return self.add(self.project(key), self.row(), **self.query(shapes.WaitSerializer))


class Documents(_Adding):
    parser_classes = [MultiPartParser]

    @extend_schema(request=shapes.DocumentsSerializer, responses=ADDED)
    def post(self, request: Request, key: str) -> Response:
        """Add one summary whose source, or own text, is in documents."""
        project = self.project(key)
        form = checked(PasteForm(request.POST, request.FILES))
        return self.add(project, form.row, request.FILES.get("summary_file"))


class Bulk(Endpoint):
    @extend_schema(request=shapes.BulkSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Add many summaries, as an import. Bad ones are rejected, and the others are saved."""
        project, given = self.project(key), self.body(shapes.BulkSerializer)
        lines = "".join(f"{json.dumps(row)}\n" for row in given["summaries"])
        upload = imports.receive(project, ContentFile(lines.encode(), "API.jsonl"), by=self.user)
        task = imports.start(upload, ReadOptions(system=given["system"]), check=given["check"])
        return accepted(ImportSerializer(task).data)


class OneSummary(Endpoint):
    @extend_schema(responses=shapes.SummaryDetailSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read a summary's current text, with each sentence's verdict and judgment."""
        return Response(in_full(self.summary(key)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a summary with all that was said of it. For owners."""
        summary = self.summary(key)
        admit(self.user, summary.project, Role.OWNER)
        deletion.delete_summary(summary, by=self.user)
        return Response(status=204)
