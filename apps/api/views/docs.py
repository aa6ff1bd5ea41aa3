from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.views import SpectacularSwaggerSplitView

from apps.core.middleware import POLICY


class Docs(SpectacularSwaggerSplitView):
    url_name = "api-schema"

    def dispatch(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response: HttpResponseBase = super().dispatch(*args, **kwargs)
        # Swagger UI styles its elements inline, and has its icons as data.
        response["Content-Security-Policy"] = POLICY.replace(
            "style-src 'self'; img-src 'self'",
            "style-src 'self' 'unsafe-inline'; img-src 'self' data:",
        )
        return response
