from django.urls import path

from apps.exchange.views import downloading, exporting, importing

urlpatterns = [
    path("projects/<slug:key>/add/", importing.add, name="add"),
    path("example/", importing.open_example, name="open-example"),
    path("uploads/<slug:key>/", importing.preview, name="preview"),
    path("uploads/<slug:key>/discard/", importing.discard_upload, name="discard-upload"),
    path(
        "imports/<slug:key>/rejected.<slug:suffix>", importing.rejected_rows, name="rejected-rows"
    ),
    path("imports/<slug:key>/", importing.import_report, name="import"),
    path("imports/<slug:key>/cancel/", importing.cancel_import, name="cancel-import"),
    path("imports/<slug:key>/resume/", importing.resume_import, name="resume-import"),
    path("summaries/<slug:key>/download/", downloading.download_summary, name="download-summary"),
    path("projects/<slug:key>/export/", exporting.export, name="export"),
    path("campaigns/<slug:key>/export/", exporting.campaign_export, name="campaign-export"),
    path("exports/<slug:key>/", exporting.export_report, name="export-report"),
    path("exports/<slug:key>/file/", exporting.download, name="download"),
]
