"""The one door to uploads, imports and exports."""

from django.shortcuts import get_object_or_404

from apps.accounts.access import admit, require_exporter
from apps.accounts.models import Role, User
from apps.exchange.models import Export, Import, Upload


def upload_for(user: User, key: str) -> Upload:
    upload = get_object_or_404(Upload.objects.select_related("project"), key=key, created_by=user)
    admit(user, upload.project, Role.EDITOR)
    return upload


def import_for(user: User, key: str) -> Import:
    living = Import.objects.filter(batch__deleted_at=None).select_related("batch__project", "run")
    task = get_object_or_404(living, key=key)
    admit(user, task.batch.project, Role.EDITOR)
    return task


def rejections_for(user: User, key: str) -> Import:
    """Someone else's rejected rows are an export of their texts."""
    task = import_for(user, key)
    if task.batch.created_by_id != user.pk:
        require_exporter(task.batch.project)
    return task


def export_for(user: User, key: str) -> Export:
    """Only its maker gets it, since it holds what they were allowed to see."""
    export = get_object_or_404(Export.objects.select_related("project"), key=key, created_by=user)
    admit(user, export.project, role_for(export))
    return export


def role_for(export: Export) -> Role:
    return Role.OWNER if export.spec["campaign"] else export.project.role_to_export
