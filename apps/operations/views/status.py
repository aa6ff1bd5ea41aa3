from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request, require_admin
from apps.core.wording import counted
from apps.jobs.models import Job, Worker
from apps.operations import failures, queues, resources
from faithreview.engine.llm import endpoints


@require_safe
def status(request: Request) -> HttpResponse:
    require_admin(request.user)
    overview = resources.overview()
    workers = Worker.objects.order_by("lane", "-seen_at")
    context = overview | {
        "mail_server": settings.EMAIL_HOST,
        "provider": settings.IDENTITY_PROVIDER,
        "unserved": [each.name for each in overview["queues"] if not each.has_worker],
        "workers": [(each, queues.NAMES[each.lane]) for each in workers],
        "failed_jobs": failures.failed_jobs().count(),
        "models": resources.local_models(),
        "llms": [(each.name, each.model, each.destination) for each in endpoints.configured()],
        "database": resources.database(),
    }
    return render(request, "operations/status.html", context)


@require_POST
def retry(request: Request, number: int) -> HttpResponse:
    require_admin(request.user)
    job = get_object_or_404(Job.objects.filter(project__deleted_at=None), pk=number)
    if count := failures.retry_alike(job, by=request.user):
        messages.success(request, f"{counted(count, 'job')} will be tried again.")
    else:
        messages.info(request, "That work has been retried already.")
    return redirect("site-status")
