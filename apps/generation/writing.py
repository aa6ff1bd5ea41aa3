"""Starts the run in which a system writes summaries and has them scored."""

from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import User
from apps.core.bundling import bundled
from apps.core.errors import RefusedError
from apps.generation import tasks
from apps.generation.models import System
from apps.generation.plans import Plan
from apps.jobs import queue
from apps.jobs.models import Job, JobState
from apps.scoring import runs
from apps.scoring.models import Run
from faithreview.engine.llm import endpoints

# Two summaries are about ten seconds of BART's work, which is how long a pasted one may wait.
_SOURCES_PER_LOCAL_JOB = 2


def start(plan: Plan, *, by: User) -> Run:
    """Cancelling, resuming and raising the budget are then those of any run."""
    project, fingerprint, ids = plan.project, plan.fingerprint, plan.pending.ids()
    problems = plan.problems
    with transaction.atomic():
        # Look for a double click first. Otherwise its second half hears that nothing is left.
        if (run := runs.just_started(project, fingerprint, by)) and _still_stands(run, ids):
            return run
        if problems:
            raise RefusedError(" ".join(problems))
        system = _stored(plan.system, by)
        run = runs.create(
            project, system.batch.name, by=by, batch=system.batch, fingerprint=fingerprint
        )
        runs.set_up(run, plan)
        size = endpoints.find(system.llm).concurrency if system.llm else _SOURCES_PER_LOCAL_JOB
        queue.enqueue(
            tasks.write_by_llm if system.llm else tasks.write,
            bundled(ids, lambda _: 1, size),
            project=project,
            group=run.job_group,
            subject=plan.inputs.origin,
        )
    return run


def _still_stands(run: Run, pending: list[int]) -> bool:
    """It does not once its system has been deleted, or a summary that it wrote."""
    has_work_left = Job.objects.filter(group=run.job_group).exclude(state=JobState.DONE).exists()
    return bool(run.batch and not run.batch.deleted_at) and (has_work_left or not pending)


def _stored(system: System, by: User) -> System:
    """Call it with the project locked."""
    project = system.project
    # A deleted system's name is free at once, though its rows are erased later.
    project.systems.filter(name=system.name).exclude(batch__deleted_at=None).delete()
    if stored := project.systems.filter(name=system.name).first():
        if stored.choices != system.choices:
            raise RefusedError(f"Someone has just set up another “{system}”. Give a new name.")
        return stored
    if system.pk:
        raise RefusedError(f"“{system}” has just been deleted.")
    system.batch = project.batches.create(name=f"Written by {system}", created_by=by)
    system.created_by = by
    system.save()
    audit.record(project, "system.created", by=by, target=system)
    return system
