from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import admit, require_exporter
from apps.accounts.models import Project, Role
from apps.api.serializers import files as shapes
from apps.api.views.base import Endpoint, accepted, filter_of
from apps.core.errors import RefusedError
from apps.corpus import deletion
from apps.corpus.access import batches_of
from apps.exchange import exports, imports, originals
from apps.exchange.access import export_for, import_for, rejections_for
from apps.exchange.models import Import
from apps.exchange.specs import ExportSpec
from apps.exchange.views.downloading import attachment_of
from apps.exchange.views.exporting import attachment
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.writers import FORMATS

_FILES = {(200, each.content_type.split(";")[0]): OpenApiTypes.BINARY for each in FORMATS.values()}


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=shapes.ImportSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a project's imports."""
        own = Import.objects.filter(batch__project=self.project(key), batch__deleted_at=None)
        return self.page(own.select_related("batch", "run"), shapes.ImportSerializer)

    @extend_schema(request=shapes.NewImportSerializer, responses={202: shapes.ImportSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Import a table. It answers 400 with the question when the columns are not plain."""
        project, given = self.project(key), self.body(shapes.NewImportSerializer)
        options = ReadOptions.parse(given["map"], given["system"], given["sheet"])
        task = imports.start_unasked(
            project, given["file"], options, check=given["check"], by=self.user
        )
        return accepted(shapes.ImportSerializer(task).data)


class OneImport(Endpoint):
    @extend_schema(responses=shapes.ImportSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read an import's counts."""
        return Response(shapes.ImportSerializer(import_for(self.user, key)).data)


class Rejections(Endpoint):
    @extend_schema(responses=shapes.RejectionSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the rows that an import did not save, with their causes."""
        return self.page(
            rejections_for(self.user, key).rejections.all(), shapes.RejectionSerializer
        )


class ResumeImport(Endpoint):
    @extend_schema(request=None, responses={202: shapes.ImportSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Go on with an import that failed or was stopped."""
        task = import_for(self.user, key)
        imports.resume(task, by=self.user)
        return accepted(shapes.ImportSerializer(task).data)


class CancelImport(Endpoint):
    @extend_schema(request=None, responses=shapes.ImportSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Stop an import. The rows that are saved stay."""
        task = import_for(self.user, key)
        imports.cancel(task, by=self.user)
        return Response(shapes.ImportSerializer(task).data)


class Batches(Endpoint):
    @extend_schema(responses=shapes.BatchSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a project's batches: each import, each system's summaries, and the pasted ones."""
        return self.page(batches_of(self.project(key, Role.VIEWER)), shapes.BatchSerializer)


class OneBatch(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a batch with its summaries and all that was said of them. For owners."""
        project = admit(self.user, get_object_or_404(Project, batches__key=key), Role.OWNER)
        deletion.delete_batch(get_object_or_404(batches_of(project), key=key), by=self.user)
        return Response(status=204)


class Exports(Endpoint):
    @extend_schema(request=shapes.NewExportSerializer, responses={202: shapes.ExportSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Have a table written to a file, which is kept for a day. A campaign's are for owners."""
        project = require_exporter(self.project(key, Role.VIEWER))
        given = self.body(shapes.NewExportSerializer)
        if "campaign" in given:
            admit(self.user, project, Role.OWNER)
        given["filter"] = filter_of(project, given["filter"]).query
        export = exports.start(project, ExportSpec(**given), by=self.user)
        return accepted(shapes.ExportSerializer(export).data)


class OneExport(Endpoint):
    @extend_schema(responses=shapes.ExportSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read an export of your own."""
        return Response(shapes.ExportSerializer(export_for(self.user, key)).data)


class ExportFile(Endpoint):
    @extend_schema(responses=_FILES)
    def get(self, request: Request, key: str) -> FileResponse:
        """Download the file."""
        export = export_for(self.user, key)
        if export.is_withdrawn:
            raise RefusedError("The file held a summary that has been deleted. Export again.")
        if not export.is_ready:
            raise RefusedError("The file is not whole. Its job says how it is getting on.")
        return attachment(export.file.open("rb"), export.name)


class SummaryFile(Endpoint):
    @extend_schema(
        parameters=[shapes.DownloadSerializer],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, key: str) -> FileResponse:
        """Download the summary with its fixes, in the form in which it came."""
        summary, form = self.summary(key), self.query(shapes.DownloadSerializer)
        chosen = form.get("form") or originals.forms_of(summary)[0]
        return attachment_of(originals.download(summary, originals.Form(chosen)))
