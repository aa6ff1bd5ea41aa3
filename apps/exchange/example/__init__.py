"""The example project, which opens before any model has been downloaded.

`results.json` holds what the shipped checker made of `rows.jsonl`. `benchmarks.example` records it.
"""

import json
from itertools import count
from pathlib import Path
from typing import Any

from django.db import transaction

from apps.accounts import projects
from apps.accounts.models import Project, User
from apps.core.hashing import digest
from apps.corpus import intake
from apps.corpus.models import Revision
from apps.scoring import verdicts
from apps.scoring.models import CheckerChoice, Configuration
from faithreview.engine.files.reader import read_rows
from faithreview.engine.files.rows import Row

RESULTS = Path(__file__).with_name("results.json")


@transaction.atomic
def open_for(user: User) -> Project:
    """Each person has an example of their own, which is made when they first ask for it."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    own = Project.objects.filter(is_example=True, deleted_at=None, memberships__user=user)
    if project := own.first():
        return project
    project, revisions = create_unchecked(user)
    recorded = json.loads(RESULTS.read_bytes())
    fields = recorded["configuration"]
    configuration = project.configurations.create(fingerprint=digest(fields), **fields)
    for revision, results in zip(revisions, recorded["summaries"], strict=True):
        _store(revision, configuration, results)
    return project


def create_unchecked(user: User) -> tuple[Project, list[Revision]]:
    names = (f"Example {number}" if number > 1 else "Example" for number in count(1))
    project = projects.create(next(each for each in names if not projects.named(each)), by=user)
    project.is_example = True
    project.save(update_fields=["is_example"])
    rows = read_rows(RESULTS.with_name("rows.jsonl"))
    drafts = [intake.Draft.of(project, row) for row in rows if isinstance(row, Row)]
    added = intake.add(project.batches.create(name="Example", created_by=user), drafts, by=user)
    return project, list(Revision.objects.filter(pk__in=added).order_by("pk"))


def _store(revision: Revision, configuration: Configuration, results: dict[str, Any]) -> None:
    for placement, fields in zip(revision.placements.all(), results["verdicts"], strict=True):
        configuration.verdicts.create(sentence_id=placement.sentence_id, **fields)
    configuration.scores.create(revision=revision, **results["score"])
    verdicts.adopt(configuration.project, configuration, [revision])
    identity = CheckerChoice.of(configuration.project).diff_identity(revision.against)
    revision.comparisons.create(identity=identity, **results["comparison"])
