"""Access to a project's own checkers."""

from django.shortcuts import get_object_or_404

from apps.accounts.access import admit
from apps.accounts.models import Role, User
from apps.learning.models import Improvement


def improvement_for(user: User, key: str) -> Improvement:
    found = Improvement.objects.select_related("project").defer("adapter")
    improvement = get_object_or_404(found, key=key)
    admit(user, improvement.project, Role.OWNER)
    return improvement
