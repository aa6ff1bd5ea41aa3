"""Turns a record into a row that can be checked."""

from faithreview.engine.errors import InputError
from faithreview.engine.files import cells, columns, limits
from faithreview.engine.files.rows import Record, Row
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.sentences import locate_sentences, split_sentences
from faithreview.engine.text.spans import Span


def parse(record: Record) -> Row:
    """Return the record as a row, or raise InputError with a clause that names the cause."""
    mapping = columns.match(tuple(record.values))
    given = {field: record.values[column] for field, column in mapping.items()}
    summary = cells.text("summary", given["summary"], limits.SUMMARY_LENGTH)
    source = cells.document("source", given.get("source"))
    reference = cells.document("reference", given.get("reference"))
    if not summary:
        raise InputError("the summary is empty")
    if not (source or reference):
        raise InputError(f"the {'source' if 'source' in given else 'reference'} is empty")
    sentences, sentence_labels = _sentences(summary, given.get("sentences"))
    return Row(
        number=record.number,
        summary=summary,
        sentences=sentences,
        source=source,
        reference=reference,
        id=cells.name("id", given.get("id")),
        title=cells.name("title", given.get("title")),
        system=cells.name("system", given.get("system")),
        label=cells.label(given.get("label")),
        sentence_labels=sentence_labels,
        extra={
            canonical(column): cells.storable(value)
            for column, value in record.values.items()
            if column not in mapping.values() and value not in ("", None)
        },
    )


def pair(source: object, summary: object, **others: object) -> Row:
    """Make a row of texts that came from no file. Errors are whole sentences."""
    try:
        return parse(Record(1, {"source": source, "summary": summary, **others}))
    except InputError as error:
        cause = str(error)
        raise InputError(f"{cause[0].upper()}{cause[1:].removesuffix('.')}.") from error


def _sentences(summary: str, cell: object) -> tuple[tuple[Span, ...], tuple[bool | None, ...]]:
    given = [_given_sentence(item) for item in cells.sequence("sentences", cell)]
    given = [(text, label) for text, label in given if text]
    texts = [text for text, _ in given]
    spans = tuple(locate_sentences(summary, texts) if texts else split_sentences(summary))
    if not spans:
        raise InputError("the summary has no words")
    if len(spans) > limits.SENTENCES:
        raise InputError(
            f"the summary has {len(spans):,} sentences, and the limit is {limits.SENTENCES:,}"
        )
    labelled = any(label is not None for _, label in given)
    return spans, _labels(spans, given) if labelled else ()


def _given_sentence(item: object) -> tuple[str, bool | None]:
    fields = item if isinstance(item, dict) else {"text": item}
    if "text" not in fields:
        raise InputError("one of the sentences has no “text”")
    text = cells.text("sentence", fields["text"], limits.SUMMARY_LENGTH)
    return text, cells.label(fields.get("label"))


def _labels(
    spans: tuple[Span, ...], given: list[tuple[str, bool | None]]
) -> tuple[bool | None, ...]:
    """Give each span its label. Words that the file's sentences left out have none."""
    waiting = [("".join(text.split()), label) for text, label in reversed(given)]
    return tuple(
        waiting.pop()[1] if waiting and waiting[-1][0] == "".join(span.text.split()) else None
        for span in spans
    )
