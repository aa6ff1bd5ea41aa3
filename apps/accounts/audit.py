from apps.accounts.models import AuditEntry, Project, User
from apps.core.models import Keyed


def record(
    project: Project | None, action: str, *, by: User | None, target: Keyed, **details: object
) -> None:
    AuditEntry.objects.create(
        project=project, action=action, actor=by, target=target.key, details=details
    )
