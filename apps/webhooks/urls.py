from django.urls import path

from apps.webhooks import views

urlpatterns = [
    path("projects/<slug:key>/webhooks/", views.webhook_list, name="webhooks"),
    path("webhooks/<slug:key>/", views.delivery_log, name="webhook"),
    path("webhooks/<slug:key>/delete/", views.delete, name="delete-webhook"),
]
