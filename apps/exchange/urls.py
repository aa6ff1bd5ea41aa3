from django.urls import path

from apps.exchange import views

urlpatterns = [
    path("projects/<slug:key>/add/", views.add, name="add"),
    path("projects/<slug:key>/add/example/", views.load_example, name="load-example"),
    path("projects/<slug:key>/export/", views.export, name="export"),
    path("projects/<slug:key>/export/download/", views.download, name="download"),
    path("imports/<slug:key>/", views.import_report, name="import"),
    path("imports/<slug:key>/cancel/", views.cancel_import, name="cancel-import"),
    path("imports/<slug:key>/resume/", views.resume_import, name="resume-import"),
]
