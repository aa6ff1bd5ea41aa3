"""Generation's background work."""

from functools import partial

from apps.accounts import projects
from apps.accounts.models import Project
from apps.corpus import intake
from apps.corpus.models import Batch
from apps.generation import sources
from apps.generation.inputs import Inputs, Origin
from apps.generation.models import System
from apps.generation.writers import writer_of
from apps.jobs import queue, retries
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import JobState, Lane, Priority
from apps.jobs.pacing import write_in_chunks
from apps.scoring import loading, replies, runs
from apps.scoring.ledger import ProjectLedger
from apps.scoring.models import Run
from apps.scoring.stopping import queue_again, stopping
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.generation.base import Writer
from faithreview.engine.generation.local import LocalWriter


def _write(lease: Lease) -> None:
    """Write the summaries of a few sources, and queue their scores."""
    job = lease.job
    run = Run.of_group(job.group)
    living = System.objects.filter(batch__deleted_at=None).select_related("batch__project")
    if run is None or (system := living.filter(batch__runs=run).first()) is None:
        lease.end(JobState.DONE)
        return
    wanted = Inputs.with_ids(Origin(job.subject), job.items).new_to(system)
    rows, stop = wanted.rows(), None
    results: list[Row | BadRow] = []
    try:
        # One at a time, so that those which come before a stop are kept.
        for result in _loaded(system, lease).write(rows, lease.beat):
            results.append(result)  # noqa: PERF402
    except ModelUnavailableError as error:
        stop = error
    drafts = [intake.Draft.of(run.project, each) for each in results if isinstance(each, Row)]
    errors = {
        each.number: f"{each.id}: {each.cause}" for each in results if isinstance(each, BadRow)
    }
    finished = {each.number for each in results}
    with stopping(job, stop), lease.finishing():
        queue_again(job, [row.number for row in rows if row.number not in finished])
        retries.set_apart(job, errors)
        projects.lock(run.project)
        # Meanwhile a source or the system may have been deleted, or another run got there first.
        still = set(wanted.ids()) if living.filter(pk=system.pk).exists() else set()
        if drafts := [draft for draft in drafts if draft.row.number in still]:
            runs.check_and_measure(run, intake.add(system.batch, drafts, by=run.created_by))
        replies.forget_used(run.project, job.group)


write = kind("write", Lane.MODEL)(_write)
write_by_llm = kind("write_by_llm", Lane.WAITING)(_write)


def _loaded(system: System, lease: Lease) -> Writer:
    writer = writer_of(system, ProjectLedger(system.project, lease.job))
    if isinstance(writer, LocalWriter):
        writer = loading.keep_loaded(system.key, writer, lease)
        System.objects.filter(pk=system.pk, revision="").update(revision=writer.revision)
    return writer


def queue_erasing(batch: Batch) -> None:
    if batch.source_rows.exists():
        project = batch.project
        queue.enqueue(
            erase_sources, [[project.pk]], project=project, group="deletion", priority=Priority.SOON
        )


@kind("erase_sources", Lane.WAITING)
def erase_sources(lease: Lease) -> None:
    project = Project.objects.get(pk=lease.job.items[0])
    to_erase = sources.doomed_in(project)
    write_in_chunks(lease, "Deleting sources", to_erase, partial(sources.erase, project))
    lease.end(JobState.DONE)
