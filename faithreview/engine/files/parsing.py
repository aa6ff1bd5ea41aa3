"""Turns a record, or texts that came from no file, into rows that can be checked."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from faithreview.engine.errors import InputError
from faithreview.engine.files import (
    cells,
    columns,
    fields,
    limits,
    names,
    own_exports,
    paths,
    shapes,
)
from faithreview.engine.files.columns import Plan
from faithreview.engine.files.options import DETECT, ReadOptions
from faithreview.engine.files.own_exports import Sentences
from faithreview.engine.files.rows import Located, Row
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document
from faithreview.engine.text.languages import require_language
from faithreview.engine.text.sentences import locate_sentences, split_sentences
from faithreview.engine.text.spans import Span


@dataclass(frozen=True, slots=True)
class Entry:
    """One summary of a record, not yet parsed. Counting and skipping stop at this."""

    values: Mapping[str, object]
    flat: Mapping[str, object]
    plan: Plan
    summary_column: str
    #: From the rows that followed it, where each sentence has its own.
    sentences: Sentences | None

    @property
    def column(self) -> str:
        """The summary's column, where it is needed to tell the record's rows apart."""
        return names.brief(self.summary_column) if len(self.plan.summaries) > 1 else ""

    @property
    def id(self) -> str:
        """As much of the id as helps to find a rejected row."""
        given = next(map(self.flat.get, self.plan.columns.get("id", ())), None)
        return canonical(str(given))[:80] if isinstance(given, str | int) else ""

    def parse(self, at: Located, system: str) -> Row:
        """Return its row, or raise InputError with a clause that names the cause."""
        if self.plan.problem:
            raise InputError(self.plan.problem.clause)
        given = fields.fields_of(self.flat, self.plan, self.summary_column)
        others = fields.others_of(self.values, self.plan)
        if self.plan.sources_only:
            if not (row := _without_summary(at, given, others)).source:
                raise InputError("the source is empty")
            return row
        given.setdefault("sentences", self.sentences)
        row = _row(at, given, others, system)
        is_ours = self.plan.layout.is_ours
        return own_exports.restored(row, self.values, self.sentences) if is_ours else row


def entries(
    values: Mapping[str, object],
    flat: Mapping[str, object],
    plan: Plan,
    sentences: Sentences | None = None,
) -> list[Entry]:
    summaries = ("",) if plan.problem or plan.sources_only else plan.summaries
    return [Entry(values, flat, plan, column, sentences) for column in summaries]


def parse_values(values: Mapping[str, object], options: ReadOptions = DETECT) -> list[Row]:
    """Make a row of each summary in one JSON object. Errors are whole sentences."""
    limits.check_columns(len(values))
    flat = paths.flattened(values, options.named)
    plan = columns.match(shapes.shape_of(flat), options)
    with _in_sentences():
        return [
            entry.parse(Located(1, ordinal=ordinal, column=entry.column), options.system)
            for ordinal, entry in enumerate(entries(values, flat, plan), 1)
        ]


def pair(source: object, summary: object, *, language: str = "", **others: object) -> Row:
    """Make a row of texts or documents that came from no file. Errors are whole sentences."""
    if language:
        others["language"] = require_language(language).code
    text = summary.text if isinstance(summary, Document) else summary
    given = {"source": source, "summary": text, **others}
    with _in_sentences():
        return _row(Located(1), given, paths.without(others, names.FIELDS))


def with_summary(row: Row, text: str) -> Row:
    """Give a source's row the summary that was written of it. Errors are clauses."""
    summary = cells.summary(text)
    return replace(row, summary=summary, sentences=_sentences(summary, None)[0])


def as_sentence(clause: str) -> str:
    return clause and f"{clause[0].upper()}{clause[1:].removesuffix('.')}."


@contextmanager
def _in_sentences() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(as_sentence(str(error))) from error


def _row(
    at: Located, given: Mapping[str, object], others: Mapping[str, object], system: str = ""
) -> Row:
    summary = cells.summary(given["summary"])
    row = _without_summary(at, given, others)
    if not summary:
        raise InputError("the summary is empty")
    if not (row.source or row.reference):
        raise InputError(f"the {'source' if 'source' in given else 'reference'} is empty")
    sentences, sentence_labels = _sentences(summary, given.get("sentences"))
    return replace(
        row,
        summary=summary,
        sentences=sentences,
        system=cells.name("system", given.get("system") or system),
        label=cells.label(given.get("label")),
        sentence_labels=sentence_labels,
    )


def _without_summary(at: Located, given: Mapping[str, object], others: Mapping[str, object]) -> Row:
    return Row(
        number=at.number,
        ordinal=at.ordinal,
        sheet=at.sheet,
        column=at.column,
        summary="",
        sentences=(),
        source=cells.document("source", given.get("source")),
        reference=cells.document("reference", given.get("reference")),
        id=cells.name("id", given.get("id")),
        title=cells.name("title", given.get("title")),
        question=cells.question(given.get("question")),
        own_columns={canonical(column): cells.storable(value) for column, value in others.items()},
    )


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
    parts = item if isinstance(item, dict) else {"text": item}
    if "text" not in parts:
        raise InputError("one of the sentences has no “text”")
    text = cells.text("sentence", parts["text"], limits.SUMMARY_LENGTH)
    return text, cells.label(parts.get("label"))


def _labels(
    spans: tuple[Span, ...], given: list[tuple[str, bool | None]]
) -> tuple[bool | None, ...]:
    """Give each span its label. Words that the file's sentences left out have none."""
    waiting = [("".join(text.split()), label) for text, label in reversed(given)]
    return tuple(
        waiting.pop()[1] if waiting and waiting[-1][0] == "".join(span.text.split()) else None
        for span in spans
    )
