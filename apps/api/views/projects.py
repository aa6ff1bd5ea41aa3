from functools import partial

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import projects
from apps.accounts.access import admit, may_create_projects, projects_of
from apps.accounts.models import Project, Role
from apps.api.serializers import projects as shapes
from apps.api.views.base import Endpoint, amended
from apps.corpus import deletion
from apps.operations import retention, trail
from apps.scoring import runs
from apps.scoring.forms import BudgetForm, CheckerForm
from apps.scoring.models import ProjectBudget


class Projects(Endpoint):
    @extend_schema(responses=shapes.ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List your projects."""
        return self.page(projects_of(self.user), shapes.ProjectSerializer, self._with_roles)

    @extend_schema(
        request=shapes.NewProjectSerializer,
        responses={200: shapes.ProjectSerializer, 201: shapes.ProjectSerializer},
    )
    def post(self, request: Request) -> Response:
        """Create a project. If you are in one of this name already, that is the reply."""
        if not may_create_projects(self.user):
            raise PermissionDenied("Only admins and project owners can create a project.")
        name = self.body(shapes.NewProjectSerializer)["name"]
        existing = projects_of(self.user).filter(name__iexact=name).first()
        [project] = self._with_roles([existing or projects.create(name, by=self.user)])
        return Response(shapes.ProjectSerializer(project).data, 200 if existing else 201)

    def _with_roles(self, found: list[Project]) -> list[Project]:
        return [admit(self.user, project, Role.ANNOTATOR) for project in found]


class OneProject(Endpoint):
    @extend_schema(responses=shapes.ProjectSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read a project."""
        return Response(shapes.ProjectSerializer(self.project(key, Role.ANNOTATOR)).data)

    @extend_schema(parameters=[shapes.DeleteProjectSerializer], responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a project with all that it holds. For owners."""
        project = self.project(key, Role.OWNER)
        deletion.delete_project(
            project, self.query(shapes.DeleteProjectSerializer)["name"], by=self.user
        )
        return Response(status=204)


class Settings(Endpoint):
    @extend_schema(responses=shapes.SettingsSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read a project's name, rules and retention period. For owners."""
        return Response(shapes.SettingsSerializer(self.project(key, Role.OWNER)).data)

    @extend_schema(request=shapes.SettingsSerializer, responses=shapes.SettingsSerializer)
    def patch(self, request: Request, key: str) -> Response:
        """Change them: all that is given, or nothing."""
        project, given = self.project(key, Role.OWNER), self.body(shapes.SettingsSerializer)
        days, confirmed = (
            given.pop("retention_days", project.retention_days),
            given.pop("confirm_deletion"),
        )
        with transaction.atomic():
            retention.set_period(project, days, confirmed=confirmed, by=self.user)
            projects.rename(project, given.pop("name", project.name), by=self.user)
            projects.set_rules(project, **given, by=self.user)
        return self.get(request, key)


class Checker(Endpoint):
    @extend_schema(responses=shapes.CheckerSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read how a project's summaries are checked. For owners."""
        return Response(CheckerForm.values_of(self.project(key, Role.OWNER)))

    @extend_schema(request=shapes.CheckerSerializer, responses=shapes.CheckerSerializer)
    def patch(self, request: Request, key: str) -> Response:
        """Change that. A new threshold also applies to what was checked before."""
        project, given = self.project(key, Role.OWNER), self.body(shapes.CheckerSerializer)
        chosen = amended(CheckerForm, CheckerForm.values_of(project), given).cleaned_data
        runs.choose_checker(project, **chosen, by=self.user)
        return self.get(request, key)


class Budget(Endpoint):
    @extend_schema(responses=shapes.BudgetSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read what LLMs may take in a month, and have taken. For owners."""
        return Response(
            shapes.BudgetSerializer(ProjectBudget.of(self.project(key, Role.OWNER))).data
        )

    @extend_schema(request=shapes.BudgetSerializer, responses=shapes.BudgetSerializer)
    def patch(self, request: Request, key: str) -> Response:
        """Change the monthly budget."""
        project, given = self.project(key, Role.OWNER), self.body(shapes.BudgetSerializer)
        present = BudgetForm.of(ProjectBudget.of(project).budget).initial
        runs.set_project_budget(project, amended(BudgetForm, present, given).budget, by=self.user)
        return self.get(request, key)


class AuditTrail(Endpoint):
    @extend_schema(responses=shapes.AuditEntrySerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List who did what in a project. For owners."""
        project = self.project(key, Role.OWNER)
        return self.page(
            trail.entries_in(project), shapes.AuditEntrySerializer, partial(trail.lines_in, project)
        )
