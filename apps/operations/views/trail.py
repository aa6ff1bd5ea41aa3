from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for, require_admin
from apps.accounts.models import Role
from apps.corpus.access import count_concealed
from apps.operations import trail


@require_safe
def project_trail(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    page = trail.page_in(project, request.GET.get("page", ""))
    context = {
        "project": project,
        "page": page,
        "lines": trail.lines_for(page.rows),
        "concealed": count_concealed(project),
    }
    return render(request, "operations/project_trail.html", context)


@require_safe
def site_trail(request: Request) -> HttpResponse:
    require_admin(request.user)
    page = trail.page_of_site(request.GET.get("page", ""))
    context = {"page": page, "lines": trail.lines_for(page.rows)}
    return render(request, "operations/site_trail.html", context)
