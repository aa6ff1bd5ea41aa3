from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.corpus.access import count_concealed, summaries_of
from apps.learning import tunings
from apps.reports import charts
from apps.scoring import rechecks


@require_safe
def project_home(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.ANNOTATOR)
    if not project.may_view:
        return redirect("campaigns", key)
    states = summaries_of(project).count_states()
    context = {
        "project": project,
        "states": states,
        "progress": charts.progress(states),
        "concealed": count_concealed(project),
        "recheck": rechecks.offer_for(project) if project.may_manage else None,
        "set_aside": tunings.set_aside(project) if project.may_manage else None,
    }
    return render(request, "reports/home.html", context)


@require_safe
def flag_charts(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.VIEWER)
    context = {"project": project, "charts": charts.FlagCharts(summaries_of(project))}
    return render(request, "reports/_charts.html", context)
