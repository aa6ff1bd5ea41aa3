"""Runs the shipped checker on the example project, and writes its results into the package."""

import json
import os
import tempfile

from faithreview.cli.database import open_database


def record() -> dict:
    """Needs a database with no other work waiting."""
    from apps.accounts.models import User
    from apps.exchange import example
    from apps.jobs.models import Lane
    from apps.jobs.runner import Runner
    from apps.scoring import runs

    project, revisions = example.create_unchecked(User.objects.create(email="record@example.com"))
    for revision in revisions:
        runs.check_now(revision)
    Runner("recorder", Lane.MODEL).drain()
    checker = project.configurations.get()
    summaries = [
        {
            "verdicts": [
                _fields(each.sentence.verdicts.get()) for each in revision.placements.all()
            ],
            "score": _fields(revision.scores.get()),
            "comparison": _fields(revision.comparisons.get()),
        }
        for revision in revisions
    ]
    return {"configuration": _fields(checker), "summaries": summaries}


def _fields(row: object) -> dict:
    own = {"id", "key", "created_at", "fingerprint", "identity", "is_current"}
    names = [f.name for f in row._meta.concrete_fields if not f.is_relation and f.name not in own]
    return {name: getattr(row, name) for name in names}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"FAITHREVIEW_HOME": folder, "DATABASE_URL": ""}
        open_database()
        from apps.exchange.example import RESULTS

        RESULTS.write_text(json.dumps(record(), ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
