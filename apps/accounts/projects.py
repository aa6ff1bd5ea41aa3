"""Making, naming and locking projects."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import Membership, Project, Role, User
from apps.core.errors import RefusedError
from faithreview.engine.text.canonical import canonical

#: What higher apps do when someone loses access. They add to this as they start.
ON_LEAVING: list[Callable[[Membership], None]] = []
#: The same, when someone is given a lower role.
ON_DEMOTION: list[Callable[[Membership], None]] = []

_RULES = {
    "needs_second_person": "a second person signs off",
    "only_owners_export": "only owners export",
}


def named(name: str) -> Project | None:
    return Project.objects.filter(name__iexact=canonical(name), deleted_at=None).first()


@transaction.atomic
def create(name: str, *, by: User | None) -> Project:
    project = Project()
    _save_as(project, name)
    if by:
        project.memberships.create(user=by, role=Role.OWNER)
    audit.record(project, "project.created", by=by, target=project)
    return project


@transaction.atomic
def rename(project: Project, name: str, *, by: User) -> None:
    if name == project.name:
        return
    _save_as(project, name)
    audit.record(project, "project.renamed", by=by, target=project, name=project.name)


@transaction.atomic
def set_language(project: Project, code: str, *, by: User) -> None:
    if code != project.language:
        project.language = code
        project.save(update_fields=["language"])
        audit.record(project, "project.language_set", by=by, target=project, language=code)


@transaction.atomic
def set_rules(project: Project, *, by: User, **rules: bool) -> None:
    """`rules` are `needs_second_person` and `only_owners_export`."""
    for name, value in rules.items():
        if value != getattr(project, name):
            setattr(project, name, value)
            project.save(update_fields=[name])
            action = "project.rule_on" if value else "project.rule_off"
            audit.record(project, action, by=by, target=project, rule=_RULES[name])


def lock(project: Project) -> None:
    """Make others who lock this project wait for the current transaction."""
    Project.objects.select_for_update(no_key=True).values("pk").get(pk=project.pk)


def _save_as(project: Project, name: str) -> None:
    project.name = canonical(name)
    try:
        project.clean_fields()
        project.validate_constraints()
    except ValidationError as error:
        raise RefusedError(f"That name cannot be used. {' '.join(error.messages)}") from error
    project.save()
