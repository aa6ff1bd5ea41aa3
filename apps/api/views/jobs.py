from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.jobs import work_for
from apps.api.serializers.base import JobSerializer
from apps.api.views.base import Endpoint


class OneJob(Endpoint):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, key: str) -> Response:
        """See how long work is getting on."""
        return Response(JobSerializer(work_for(self.user, key)).data)
