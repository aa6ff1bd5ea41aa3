from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import F

# The index has to hold the words that today's queries look for, so this is today's function.
from faithreview.engine.text.search_terms import stretches_of

_FORGET = "INSERT INTO fulltext (fulltext, rowid, words) VALUES ('delete', old.id, old.words)"
_LEARN = "INSERT INTO fulltext (rowid, words) VALUES (new.id, new.words)"
_CREATE = {
    # With no app's prefix, since a restore drops such tables one by one, and FTS5 keeps its data
    # in several that go together. So an earlier restore may have left it behind.
    "sqlite": [
        "DROP TABLE IF EXISTS fulltext",
        "CREATE VIRTUAL TABLE fulltext USING fts5 (words, content=corpus_searchentry, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)",
        f"CREATE TRIGGER fulltext_insert AFTER INSERT ON corpus_searchentry BEGIN {_LEARN}; END",
        f"CREATE TRIGGER fulltext_delete AFTER DELETE ON corpus_searchentry BEGIN {_FORGET}; END",
    ],
    "postgresql": [
        "CREATE INDEX fulltext ON corpus_searchentry USING gin (array_to_tsvector(string_to_array(words, ' ')))"
    ],
}
_DROP = {
    "sqlite": [
        "DROP TRIGGER fulltext_insert",
        "DROP TRIGGER fulltext_delete",
        "DROP TABLE fulltext",
    ],
    "postgresql": ["DROP INDEX fulltext"],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in _CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)
    entry, rows = apps.get_model("corpus", "SearchEntry"), _rows(apps)
    while some := [entry(**fields) for fields in islice(rows, 200)]:
        entry.objects.bulk_create(some)


def drop_index(apps: Any, schema_editor: Any) -> None:
    apps.get_model("corpus", "SearchEntry").objects.all().delete()
    for statement in _DROP[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def _rows(apps: Any) -> Iterator[dict[str, Any]]:
    sources = apps.get_model("corpus", "Source").objects.values_list("pk", "text")
    for pk, text in sources.iterator(20):
        yield from ({"source_id": pk, "words": words} for words in stretches_of(text))
    current = apps.get_model("corpus", "Revision").objects.filter(
        number=F("summary__revision_number")
    )
    summaries = current.values_list("summary", "summary__external_id", "summary__title", "text")
    for pk, *texts in summaries.iterator(200):
        yield from ({"summary_id": pk, "words": words} for words in stretches_of(" ".join(texts)))


class Migration(migrations.Migration):
    dependencies = [("corpus", "0008_assignment_and_search")]

    operations = [migrations.RunPython(create_index, drop_index)]
