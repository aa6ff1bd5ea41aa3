from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.core.paging import page_of
from apps.corpus.access import batches_of
from apps.corpus.filters import SummaryFilter
from apps.generation import writing
from apps.generation.access import systems_of
from apps.generation.forms import GenerationForm

_SYSTEMS_PER_PAGE = 20


@require_safe
def overview(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    systems = systems_of(project).select_related("batch", "created_by")
    counted = systems.annotate(written=Count("batch__summaries"))
    context = {
        "project": project,
        "page": page_of(counted, "-id", request.GET.get("page", ""), _SYSTEMS_PER_PAGE),
        "batches": batches_of(project).annotate(rows=Count("source_rows")).filter(rows__gt=0),
    }
    return render(request, "generation/overview.html", context)


def new(request: Request, key: str) -> HttpResponse:
    """The form. htmx posts it at every change, to show what the run would do."""
    project = project_for(request.user, key, Role.EDITOR)
    form = GenerationForm(SummaryFilter(project, request.GET), request.POST or None)
    like = systems_of(project).filter(key=request.GET.get("like", "")).first()
    form.initial = (like.choices if like else {}) | {"sources": request.GET.get("sources")}
    plan, refusal = form.plan if form.is_valid() else None, ""
    if plan and not request.htmx:
        try:
            return redirect(writing.start(plan, by=request.user))
        except RefusedError as error:
            # No form error is needed: the preview of the plan lists what is wrong.
            refusal = "" if plan.problems else str(error)
    context = {"project": project, "filter": form.wanted, "form": form, "plan": plan}
    context["refusal"] = refusal
    return render(request, f"generation/{'_plan' if request.htmx else 'new'}.html", context)
