"""The one door to runs."""

from django.shortcuts import get_object_or_404

from apps.accounts.access import admit
from apps.accounts.models import Role, User
from apps.scoring.models import Run, RunMetric


def run_for(user: User, key: str, needs: Role = Role.EDITOR) -> Run:
    run = get_object_or_404(Run.objects.select_related("project", "batch"), key=key)
    admit(user, run.project, needs)
    return run


def run_metric_for(user: User, key: str, needs: Role = Role.EDITOR) -> RunMetric:
    run_metric = get_object_or_404(
        RunMetric.objects.select_related("run__project", "configuration"), key=key
    )
    admit(user, run_metric.run.project, needs)
    return run_metric
