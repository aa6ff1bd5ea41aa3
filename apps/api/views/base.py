from collections.abc import Callable, Mapping
from typing import Any, cast

from django.db.models import F, QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from apps.accounts.access import members_with, project_for, role_to
from apps.accounts.models import Project, Role, User
from apps.api.serializers.summaries import FilterSerializer
from apps.core.forms import Form
from apps.corpus.access import record_seen, summary_for
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Summary

_PAGING = ("cursor", "limit")


class Endpoint(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def summary(self, key: str) -> Summary:
        """Viewers get it for a GET, and editors for anything."""
        return summary_for(self.user, key, role_to(self.request.method))

    def project(self, key: str, needs: Role = Role.EDITOR) -> Project:
        return project_for(self.user, key, needs)

    def body(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        return _read(shape, self.request.data)

    def query(self, shape: type[Serializer[Any]] = FilterSerializer) -> dict[str, Any]:
        given = self.request.query_params.dict()
        return _read(shape, {name: given[name] for name in given if name not in _PAGING})

    def page(
        self,
        rows: QuerySet[Any],
        shape: type[Serializer[Any]],
        prepare: Callable[[list[Any]], list[Any]] = list,
    ) -> Response:
        found = list(self.paginate_queryset(rows) or ())
        return self.get_paginated_response(shape(prepare(found), many=True).data)

    def page_of_findings(
        self,
        project: Project,
        summary_field: str,
        rows: QuerySet[Any],
        shape: type[Serializer[Any]],
        prepare: Callable[[list[Any]], list[Any]] = list,
    ) -> Response:
        """A page of rows that each tell of a summary, which the user has then seen."""

        def record(found: list[Any]) -> list[Any]:
            record_seen(project, [row.shown_summary for row in found])
            return prepare(found)

        return self.page(rows.annotate(shown_summary=F(summary_field)), shape, record)


def checked(form: Form) -> Form:
    """Hold a request to the rules of the form that a page would use."""
    if not form.is_valid():
        raise ValidationError(
            {name: list(map(str, errors)) for name, errors in form.errors.items()}
        )
    return form


def filter_of(project: Project, given: Mapping[str, Any]) -> SummaryFilter:
    return checked(SummaryFilter(project, given))


def amended(form_class: type[Form], present: Mapping[str, Any], given: Mapping[str, Any]) -> Form:
    """For a PATCH: the form as a page would send it, with only the given fields changed."""
    return checked(form_class({**present, **given}))


def member_with(project: Project, email: str, role: Role, field: str) -> User:
    if user := members_with(project, role).filter(email=email.lower()).first():
        return user
    who = "a member" if role is Role.ANNOTATOR else role.with_article
    raise ValidationError({field: f"{email.lower()} is not {who} of this project."})


def accepted(data: Mapping[str, Any]) -> Response:
    """202, for a job to poll or a reply that has one."""
    return Response(data, 202, headers={"Location": data.get("job", data)["url"]})


def _read(shape: type[Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
