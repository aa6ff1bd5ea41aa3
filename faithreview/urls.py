from django.urls import include, path

from apps.core.views import health

handler500 = "apps.core.views.server_error"

urlpatterns = [
    path("healthz", health, name="health"),
    path("", include("apps.accounts.urls")),
    path("", include("apps.jobs.urls")),
    path("", include("apps.corpus.urls")),
    path("", include("apps.scoring.urls")),
    path("", include("apps.review.urls")),
    path("", include("apps.comments.urls")),
    path("", include("apps.campaigns.urls")),
    path("", include("apps.generation.urls")),
    path("", include("apps.learning.urls")),
    path("", include("apps.exchange.urls")),
    path("", include("apps.reports.urls")),
    path("", include("apps.notifications.urls")),
    path("", include("apps.webhooks.urls")),
    path("", include("apps.operations.urls")),
    path("", include("apps.api.urls")),
]
