"""Maps the upper levels of a JSON object, to learn where its rows are without holding them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from faithreview.engine.files.formats.json_cursor import Cursor

#: How many keys are noted at each level. The values under the others are only counted.
_KEYS_NOTED = (200, 40, 20, 10)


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
