from django.http import HttpResponse
from django.shortcuts import render

from apps.accounts.access import Request, project_for, role_to
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.progress import activity_in


def activity(request: Request, key: str) -> HttpResponse:
    """The notice above every page that waits for a job. Posting to it means "try again now"."""
    project = project_for(request.user, key, role_to(request.method))
    if request.method == "POST":
        queue.hurry(Job.objects.filter(project=project))
    context = {"project": project, "activity": activity_in(project)}
    return render(request, "jobs/_activity.html", context)
