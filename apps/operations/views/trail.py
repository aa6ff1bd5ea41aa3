from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for, require_admin
from apps.accounts.models import Role
from apps.core.paging import page_of
from apps.corpus.access import count_concealed
from apps.operations import trail


@require_safe
def project_trail(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    page = page_of(trail.entries_in(project), "-pk", request.GET.get("page", ""))
    context = {
        "project": project,
        "page": page,
        "lines": trail.lines_in(project, page.rows),
        "concealed": count_concealed(project),
    }
    return render(request, "operations/project_trail.html", context)


@require_safe
def site_trail(request: Request) -> HttpResponse:
    require_admin(request.user)
    page = page_of(trail.entries_of_site(), "-pk", request.GET.get("page", ""))
    context = {"page": page, "lines": trail.lines_for(page.rows)}
    return render(request, "operations/site_trail.html", context)
