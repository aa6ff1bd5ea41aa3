"""Full-text search of summaries, their sources and the comments on them.

On PostgreSQL the index is a GIN index of `SearchEntry.words`. On SQLite it is the FTS5 table
`fulltext`, which triggers keep in step. The migration that adds `SearchEntry` makes both.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from apps.corpus.models import SearchEntry, Source, Summary
from faithreview.engine.text.search_terms import sought_in, stretches_of

_HAS_WORDS = {
    "sqlite": "id IN (SELECT rowid FROM fulltext WHERE fulltext MATCH %s)",
    "postgresql": "array_to_tsvector(string_to_array(words, ' ')) @@ %s::tsquery",
}
# The ORM has no WITH, and would search the index three times.
_SUMMARIES = """
    WITH found AS (SELECT summary_id, source_id FROM corpus_searchentry WHERE {has_words}),
    revisions AS (
        SELECT r.summary_id, r.number FROM found JOIN corpus_revision r USING (source_id)
        UNION ALL
        SELECT r.summary_id, r.number FROM found
        JOIN corpus_revision r ON r.reference_id = found.source_id
    )
    SELECT summary_id FROM found WHERE summary_id IS NOT NULL
    UNION ALL
    SELECT summary_id FROM revisions WHERE NOT EXISTS (
        SELECT 1 FROM corpus_revision later
        WHERE later.summary_id = revisions.summary_id AND later.number > revisions.number
    )
    UNION ALL
    SELECT id FROM corpus_summary WHERE "key" = %s
"""


def matching(query: str) -> Q:
    """Matches the summaries whose text, source or one comment has every word of the query."""
    if not (words := sought_in(query)):
        return Q(pk__in=[])
    statement = _SUMMARIES.format(has_words=_HAS_WORDS[connection.vendor])
    return Q(pk__in=RawSQL(statement, [_as_query(words), query]))  # noqa: S611


def add_sources(sources: Iterable[Source]) -> None:
    _add(({"source_id": source.pk}, source.text) for source in sources)


def add_summaries(summaries: Iterable[tuple[int, str, str, str]]) -> None:
    """Each is given as its row id, the user's id, its title and its text."""
    _add(({"summary_id": pk}, " ".join(texts)) for pk, *texts in summaries)


def renew_summary(summary: Summary, text: str) -> None:
    SearchEntry.objects.filter(summary=summary, comment="").delete()
    add_summaries([(summary.pk, summary.external_id, summary.title, text)])


def renew_comment(summary_id: int, key: str, text: str) -> None:
    SearchEntry.objects.filter(summary=summary_id, comment=key).delete()
    _add([({"summary_id": summary_id, "comment": key}, text)])


def forget_deleted_words() -> None:
    """FTS5 only notes a deletion, and keeps the words until its parts are merged."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO fulltext (fulltext) VALUES ('optimize')")


def _add(texts: Iterable[tuple[dict[str, object], str]]) -> None:
    """Each text comes with the fields that say whose it is."""
    SearchEntry.objects.bulk_create(
        SearchEntry(words=words, **owner)
        for owner, text in texts
        for words in stretches_of(text)
        if words
    )


def _as_query(words: list[str]) -> str:
    # The words hold no quotation mark or backslash, so they cannot leave their quotes.
    if connection.vendor == "sqlite":
        return " ".join(f'"{word}"{"*" * _is_prefix(word)}' for word in words)
    return " & ".join(f"'{word}'{':*' * _is_prefix(word)}" for word in words)


def _is_prefix(word: str) -> bool:
    """A word such as "libr" finds "library". A letter or two would find nearly every text."""
    return len(word) > 2 or not word.isascii()
