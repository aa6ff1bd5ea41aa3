"""Chooses which of a file's tables to read, and holds the plan for each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from faithreview.engine.files import columns, layouts, limits, names, paths, shapes
from faithreview.engine.files.columns import Plan
from faithreview.engine.files.formats.tables import Contents, Records, Table
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import REJECTED_BECAUSE, Record
from faithreview.engine.files.shapes import Kind, Shape
from faithreview.engine.text.canonical import canonical

NO_ROWS = "the file has no rows"
_HEAD_RECORDS = 100
_HOW = "choose one (in a command: --sheet NAME)"


class Sheet:
    """A table, with what its first records tell of it."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        limits.check_columns(len(table.header))
        self.table = table
        self.name = canonical(table.name)
        self.options = options
        self.has_rows = next(table.records(), None) is not None
        self.shape: Shape = {name: Kind.EMPTY for name in table.header if name != REJECTED_BECAUSE}
        self._match = lru_cache(maxsize=256)(lambda kinds: columns.match(dict(kinds), options))
        self._own_plan: Plan | None = None
        for flat in self.head():
            self._learn(shapes.shape_of(flat))
        self.plan = self._plan(self.shape)
        self._filled = {name for name, kind in self.shape.items() if kind}
        self._synonyms = set() if table.header else self._other_names_of_texts()

    def records(self) -> Records:
        for record in self.table.records():
            if REJECTED_BECAUSE in record.values:
                values = {k: v for k, v in record.values.items() if k != REJECTED_BECAUSE}
                record = replace(record, values=values)
            yield record

    def head(self) -> Iterator[dict[str, object]]:
        """Yield the first records, flattened."""
        for record in islice(self.records(), _HEAD_RECORDS):
            if isinstance(record, Record):
                yield paths.flattened(record.values, self.options.named)

    @property
    def usual_plan(self) -> Plan:
        """The plan of the whole table or, where its records differ, of the first usable one."""
        return self._own_plan if self._differs and self._own_plan else self.plan

    @property
    def question(self) -> str:
        if not self.shape:
            # Each of the first rows is broken, and will be named with its own cause.
            return "" if self.has_rows else NO_ROWS
        return self.usual_plan.question or ("" if self.has_rows else NO_ROWS)

    @property
    def is_usable(self) -> bool:
        return bool(self.shape) and not self.question

    @property
    def seems_meant(self) -> bool:
        """Whether it looks so like a table of summaries that passing over it would be a guess."""
        fields = set(map(names.field_of, self.shape)) - {None}
        return self.has_rows and "summary" in fields and len(fields) > 1

    def plan_for(self, flat: Mapping[str, object]) -> Plan:
        """A record is read like the first ones, unless it fills a column that they did not."""
        if self._differs or not self._synonyms.isdisjoint(flat):
            return self._plan(shapes.shape_of(flat))
        if new := {k: v for k, v in flat.items() if not (k in self._filled or shapes.is_empty(v))}:
            plan = self._plan(shapes.merged(self.shape, shapes.shape_of(new)))
            return self._plan(shapes.shape_of(flat)) if plan.question else plan
        return self.plan

    @property
    def _differs(self) -> bool:
        return self.plan.layout.varied or bool(self.plan.question)

    def _other_names_of_texts(self) -> set[str]:
        """Names that stand in for a chosen one and never beside it, as in joined files."""
        found = set()
        for field in ("summary", "source"):
            chosen = set(self.plan.columns.get(field, ()))
            others = {name for name in self.shape if names.field_of(name) == field} - chosen
            if others and chosen and field not in self.options.columns:
                beside = (flat for flat in self.head() if not chosen.isdisjoint(flat))
                found |= others.difference(*beside)
        return found

    def _learn(self, shape: Shape) -> None:
        if len(self.shape) <= limits.COLUMNS:
            self.shape = shapes.merged(self.shape, shape)
        # Under a header, all records have the same columns and one plan must do for them.
        may_differ = not self.table.header or layouts.recognise(shape).varied
        if may_differ and not self._own_plan and not (plan := self._plan(shape)).question:
            self._own_plan = plan

    def _plan(self, shape: Shape) -> Plan:
        return self._match(tuple(shape.items()))


@dataclass(frozen=True, slots=True)
class Selection:
    #: At least one. While there is a question, the first is the one that it is about.
    sheets: list[Sheet]
    #: A clause that names what is ambiguous or missing, or "".
    question: str
    #: The sheets that there are to choose from.
    names: tuple[str, ...]
    #: Whether they are a workbook's sheets, and not places in a JSON document.
    are_sheets: bool

    def label(self, sheet: Sheet) -> str:
        """Return the sheet's name where a row's number alone would not find it."""
        return sheet.name if self.are_sheets and len(self.names) > 1 else ""


def select(contents: Contents, options: ReadOptions) -> Selection:
    every = tuple(canonical(table.name) for table in contents.tables if table.name)
    asked = [table for table in contents.tables if _is_named(table, options.sheet)]
    shown = [table for table in contents.tables if not table.hidden]
    sheets = [Sheet(table, options) for table in asked[:1] or shown or contents.tables]
    chosen, question = _choose(sheets, contents.alternatives)
    if options.sheet and not asked:
        among = f"among {names.listed(every)}; {_HOW}" if every else "in a file without sheets"
        question = f"there is no sheet {names.listed([options.sheet])} {among}"
    are_sheets = not contents.alternatives
    return Selection(chosen, question, every if are_sheets or len(every) > 1 else (), are_sheets)


def _is_named(table: Table, wanted: str) -> bool:
    return bool(wanted) and canonical(table.name).casefold() == canonical(wanted).casefold()


def _choose(sheets: list[Sheet], alternatives: bool) -> tuple[list[Sheet], str]:
    if len(sheets) == 1:
        return sheets, sheets[0].question
    usable = [sheet for sheet in sheets if sheet.is_usable]
    if alternatives and len(usable) > 1:
        lists = names.listed([sheet.name for sheet in usable])
        return usable, f"the file has rows at each of {lists}; {_HOW}"
    doubtful = [sheet for sheet in sheets if sheet.seems_meant and not sheet.is_usable]
    if usable and (alternatives or not doubtful):
        return usable, ""
    likeliest = max(doubtful or sheets, key=lambda s: (names.count_known(s.shape), s.has_rows))
    problem = likeliest.question or NO_ROWS
    every = names.listed([sheet.name for sheet in sheets])
    return [likeliest], f"in “{likeliest.name}”, {problem}. Or, of the sheets {every}, {_HOW}"
