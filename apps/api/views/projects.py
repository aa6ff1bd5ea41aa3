from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import projects
from apps.accounts.access import admit, may_create_projects, projects_of
from apps.accounts.models import Project, Role
from apps.api.serializers.projects import NewProjectSerializer, ProjectSerializer
from apps.api.views.base import Endpoint


class Projects(Endpoint):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List your projects."""
        return self.page(projects_of(self.user), ProjectSerializer, self._with_roles)

    @extend_schema(
        request=NewProjectSerializer, responses={200: ProjectSerializer, 201: ProjectSerializer}
    )
    def post(self, request: Request) -> Response:
        """Create a project. If you are in one of this name already, that is the reply."""
        if not may_create_projects(self.user):
            raise PermissionDenied("Only admins and project owners can create a project.")
        name = self.body(NewProjectSerializer)["name"]
        twin = projects_of(self.user).filter(name__iexact=name).first()
        [project] = self._with_roles([twin or projects.create(name, by=self.user)])
        return Response(ProjectSerializer(project).data, 200 if twin else 201)

    def _with_roles(self, found: list[Project]) -> list[Project]:
        return [admit(self.user, project, Role.ANNOTATOR) for project in found]


class OneProject(Endpoint):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read a project."""
        return Response(ProjectSerializer(self.project(key, Role.ANNOTATOR)).data)
