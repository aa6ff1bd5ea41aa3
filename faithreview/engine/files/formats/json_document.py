"""Reads a JSON document: a list of rows, lists within an object, a pandas frame, or one row."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits, names
from faithreview.engine.files.decoding import TextFile
from faithreview.engine.files.formats import grids, jsonl
from faithreview.engine.files.formats.json_cursor import Cursor, cursor_at
from faithreview.engine.files.formats.tables import Contents, Records, Table
from faithreview.engine.files.rows import Record

#: How many keys are noted at each level. The values under the others are only counted.
_KEYS_NOTED = (200, 40, 20, 10)

# JSON under a comment or a code fence counts, so that it is refused as JSON and not as CSV.
_OPENING = re.compile(r"""[\s\ufeff]*+(?:(?:```|//).*+\s*+)*+(?:\{\s*["'}]|\[\s*([\[\]{"]))""")
_WHOLE = "(top level)"


@dataclass(slots=True)
class Node:
    #: The value's first character, and for a list that of its first item too: "{", "[{", "[[".
    opening: str
    offset: int
    length: int = 0
    entries: int = 0
    members: dict[str, "Node"] = field(default_factory=dict)

    @property
    def is_object(self) -> bool:
        return self.opening == "{"

    @property
    def is_list(self) -> bool:
        return self.opening.startswith("[")

    def descendants(self, prefix: str = "") -> Iterator[tuple[str, "Node", "Node"]]:
        """Yield the path, the node and the parent of each value that was noted."""
        for key, node in self.members.items():
            yield f"{prefix}{key}", node, self
            yield from node.descendants(f"{prefix}{key}.")


def fits(file: TextFile) -> bool:
    return _opening(file) is not None


def contents(file: TextFile, chosen: Collection[str]) -> Contents:
    return Contents("JSON", _tables(file, chosen), alternatives=True)


def _opening(file: TextFile) -> re.Match[str] | None:
    with file.open() as text:
        return _OPENING.match(text.read(4096))


def _tables(file: TextFile, chosen: Collection[str]) -> list[Table]:
    if (opening := _opening(file)) and opening[1]:
        return [_grid(file, 0, chosen) if opening[1] == "[" else Table(partial(_top_level, file))]
    with cursor_at(file) as cursor:
        root = outline(cursor)
        if cursor.peek():
            return [Table(partial(_top_level, file))]
    if _is_by_column(root):
        return [Table(partial(_by_column, file, root))]
    if _is_by_key(root):
        return [Table(partial(_by_key, file, root))]
    lists = list(_lists_within(file, root, chosen))
    if lists and root.length > limits.ROW_LENGTH:
        return lists
    return [*lists, Table(partial(_top_level, file), _WHOLE)]


def _lists_within(file: TextFile, root: Node, chosen: Collection[str]) -> Iterator[Table]:
    for path, node, parent in root.descendants():
        if node.opening == "[{":
            yield Table(partial(_listed, file, node.offset), path)
        elif node.opening == "[[":
            yield _grid(file, node.offset, chosen, path, _header_beside(file, parent))


def _values(cursor: Cursor) -> Iterator[tuple[str, object]]:
    return ((key, cursor.value()) for key in cursor.entries())


def _top_level(file: TextFile) -> Records:
    """Read lists and objects that follow one another, as jq and `cat` leave them."""

    def items(cursor: Cursor) -> Iterator[object]:
        while opening := cursor.peek():
            yield from (v for _, v in _values(cursor)) if opening == "[" else [cursor.value()]

    with cursor_at(file) as cursor:
        yield from (jsonl.record(number, item) for number, item in enumerate(items(cursor), 1))


def _items(file: TextFile, offset: int) -> Iterator[tuple[int, object]]:
    with cursor_at(file, offset) as cursor:
        yield from enumerate((value for _, value in _values(cursor)), 1)


def _listed(file: TextFile, offset: int) -> Records:
    return (jsonl.record(number, item) for number, item in _items(file, offset))


def _grid(
    file: TextFile,
    offset: int,
    chosen: Collection[str],
    name: str = "",
    given: grids.Header | None = None,
) -> Table:
    """Read a list of lists: pandas' "values" and "split"."""

    def lines() -> Iterator[grids.Line]:
        for number, item in _items(file, offset):
            cells = item if isinstance(item, list) else [item]
            limits.check_columns(len(cells))
            yield number, cells

    def records() -> Records:
        return (Record(at, header.values(cells)) for at, cells in filter(header.is_above, lines()))

    header = given or grids.find_header(lines(), chosen)
    return Table(records, name, header.names)


def _header_beside(file: TextFile, parent: Node) -> grids.Header | None:
    node = parent.members.get("columns")
    if node is None or not node.is_list:
        return None
    limits.check_columns(node.entries)
    return grids.Header(0, grids.named([str(name) for _, name in _items(file, node.offset)]))


def _is_by_column(root: Node) -> bool:
    """Whether each member is a whole column: pandas' "columns", or a dict of lists."""
    columns = list(root.members.values())
    if len(columns) < 2 or len(columns) != root.entries or {"columns", "data"} <= set(root.members):
        return False
    first = columns[0]
    if any((c.entries, list(c.members)) != (first.entries, list(first.members)) for c in columns):
        return False
    if all(column.is_list for column in columns):
        return any(column.opening != "[{" for column in columns)
    if names.count_known(first.members) or not all(column.is_object for column in columns):
        return False
    return names.count_known(root.members) > 0 or all(map(str.isdigit, first.members))


def _is_by_key(root: Node) -> bool:
    """Whether each member is a row: pandas' "index"."""
    rows = list(root.members.values())
    if not rows or not all(row.is_object for row in rows) or names.count_known(root.members):
        return False
    is_numbered = all(map(str.isdigit, root.members))
    return is_numbered or (len(rows) > 1 and names.count_known(rows[0].members) > 1)


def _by_column(file: TextFile, root: Node) -> Records:
    """Read all the columns side by side, each through a cursor of its own."""
    labelled = _has_own_labels(next(iter(root.members.values())))
    with ExitStack() as stack:
        cursors = [stack.enter_context(cursor_at(file, c.offset)) for c in root.members.values()]
        for number, entries in enumerate(zip(*map(_values, cursors), strict=True), 1):
            keys, cells = zip(*entries, strict=True)
            if len(set(keys)) > 1:
                raise InputError(f"The file's columns disagree on the key of row {number}.")
            values = dict(zip(root.members, cells, strict=True))
            yield Record(number, {"index": keys[0]} | values if labelled else values)


def _by_key(file: TextFile, root: Node) -> Records:
    labelled = _has_own_labels(root)
    with cursor_at(file) as cursor:
        for number, (key, row) in enumerate(_values(cursor), 1):
            keyed = {"index": key} | row if labelled and isinstance(row, dict) else row
            yield jsonl.record(number, keyed)


def _has_own_labels(node: Node) -> bool:
    """Whether its keys say more than 0, 1, 2 would."""
    return any(key != str(at) for at, key in enumerate(node.members))


def outline(cursor: Cursor, depth: int = 0) -> Node:
    node = Node(cursor.peek(), cursor.offset)
    if node.is_list or (node.is_object and depth < len(_KEYS_NOTED)):
        for key in cursor.entries():
            node.entries += 1
            if node.is_list and node.entries == 1:
                node.opening += cursor.peek()
            if node.is_object and node.entries <= _KEYS_NOTED[depth]:
                node.members[key] = outline(cursor, depth + 1)
            else:
                cursor.skip()
    else:
        cursor.skip()
    node.length = cursor.offset - node.offset
    return node
