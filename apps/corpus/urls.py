from django.urls import path

from apps.corpus import views

urlpatterns = [
    path("summaries/<slug:key>/delete/", views.delete_summary, name="delete-summary"),
    path(
        "projects/<slug:key>/batches/<slug:batch_key>/delete/",
        views.delete_batch,
        name="delete-batch",
    ),
    path("projects/<slug:key>/delete/", views.delete_project, name="delete-project"),
]
