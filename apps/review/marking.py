from collections.abc import Iterable, Sequence

#: A text in pieces, each saying whether it is marked.
Pieces = list[tuple[str, bool]]


def pieces_of(text: str, marks: Iterable[Sequence[int]]) -> Pieces:
    """Cut `text` at the edges of its marks, which may overlap."""
    pieces, at = [], 0
    for start, end in sorted(map(tuple, marks)):
        if end > at:
            pieces += [(text[at:start], False), (text[max(at, start) : end], True)]
            at = end
    return [*pieces, (text[at:], False)]
