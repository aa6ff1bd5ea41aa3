"""Groups lines into paragraphs, across columns and pages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from faithreview.engine.files.documents.pdf.lines import Line, body_size
from faithreview.engine.text.lines import MARKER, SPEAKER
from faithreview.engine.text.words import CONJUNCTIONS, DETERMINERS, PREPOSITIONS

Paragraph = list[Line]

_FINISHED = re.compile(r"(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)[.!?:。！？][\"'”’)\]⁰¹²³⁴-⁹]*$")
_BULLET = re.compile(r"[•◦▪●‣■]")
# The dots that lead to a page number in a table of contents.
_LEADER = re.compile(r"(?:\. ?){5} ?\w+$")
_LEADING_ON = PREPOSITIONS | CONJUNCTIONS | DETERMINERS
_NEIGHBOURS = 5
#: The narrowest column, as a multiple of the font's size.
_NARROWEST = 11
#: How many footnotes and captions may stand between the halves of a sentence.
_MOST_ASIDES = 12
_MOST_LONE_LINES = 3


def of(lines: Sequence[Line]) -> list[Paragraph]:
    spacing, size = _usual_spacing(lines), body_size(lines)
    edges = {line: _right_edge(lines, at) for at, line in enumerate(lines)}
    paragraphs = [[line] for line in lines[:1]]
    for previous, line in pairwise(lines):
        if _wraps(previous, line, edges[previous], spacing):
            paragraphs[-1].append(line)
        elif abs(line.size - size) < 0.5 and (at := _interrupted(paragraphs, line, edges)):
            paragraphs.append([*paragraphs.pop(at), line])
        else:
            paragraphs.append([line])
    # What interrupted a paragraph now stands before it or after it, with the rest of its page.
    return sorted(paragraphs, key=lambda paragraph: paragraph[0].page)


def is_row(line: Line) -> bool:
    """Whether the line is a table's, rather than a numbered item or loosely justified prose."""
    cells = line.cells[1:] if MARKER.fullmatch(f"{line.cells[0].text} ") else line.cells
    return len(cells) > 1


def _usual_spacing(lines: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph, as a multiple of the font's size."""
    steps = Counter(
        round(step, 1)
        for line, below in pairwise(lines)
        if 0.9 < (step := (below.y - line.y) / line.size) < 3
        and not _FINISHED.search(line.text)
        and below.text[0].islower()
    )
    return max(steps.most_common(1)[0][0], 1.2) if steps else 1.4


def _right_edge(lines: Sequence[Line], at: int) -> float:
    line = lines[at]
    near = lines[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
    rights = [
        other.right
        for other in near
        if other.has_size_of(line) and abs(other.left - line.left) < 4 * line.size
    ]
    return max([*rights, line.left + _NARROWEST * line.size])


def _wraps(line: Line, following: Line, edge: float, spacing: float) -> bool:
    if _opens_item(line, following) or _LEADER.search(line.text):
        return False
    step = (following.y - line.y) / line.size
    is_next_line = line.page == following.page and step > 0
    if not line.has_size_of(following):
        # A line that is mostly code or a formula may measure a little smaller.
        is_close = is_next_line and step < spacing + 0.4
        return is_close and line.has_size_of(following, within=0.15) and _runs_on(line, following)
    if is_next_line and step > spacing + 0.25:
        return step < 2.6 and _runs_on(line, following) and _is_full(line, following, edge)
    if is_row(line) or is_row(following):
        return _runs_on(line, following) and _is_justified(line, following, edge)
    if _runs_on(line, following):
        return True
    if line.is_bold != following.is_bold:
        return False
    is_indented = is_next_line and following.left > line.left + 0.8 * line.size
    return _is_full(line, following, edge) and not (is_indented and _FINISHED.search(line.text))


def _opens_item(line: Line, following: Line) -> bool:
    text = following.text
    if _BULLET.match(text):
        return True
    # A wrapped line may also begin with "12. " or a dash, but only in the middle of a sentence.
    is_marked = MARKER.match(text) or (text[0].isupper() and SPEAKER.match(text))
    is_awaited = _FINISHED.search(line.text) or MARKER.match(line.text) or line.text[-1] == ";"
    return bool(is_marked and is_awaited)


def _runs_on(line: Line, following: Line) -> bool:
    """Whether the words alone show that a sentence goes on."""
    text = line.text
    if _FINISHED.search(text) or MARKER.match(following.text):
        return False
    return following.text[0].islower() or text[-1] in ",-" or text.split()[-1] in _LEADING_ON


def _is_full(line: Line, following: Line, edge: float) -> bool:
    """Whether the line ended for want of room."""
    first_word = following.text.split()[0]
    needed = (following.right - following.left) * (len(first_word) + 1) / len(following.text)
    # Text that was wrapped by counting letters is more ragged, and a missed wrap cuts a sentence.
    slack = line.size if _FINISHED.search(line.text) else 0.15 * (edge - line.left)
    return line.right + needed + slack > edge


def _is_justified(line: Line, following: Line, edge: float) -> bool:
    """Whether wide gaps come from stretching a line, and so do not recur in the next one."""
    starts = [cell.left for cell in line.cells[1:]]
    is_aligned = any(abs(cell.left - start) < 1 for cell in following.cells for start in starts)
    return edge - line.right < line.size and not (is_aligned and is_row(following))


def _interrupted(paragraphs: list[Paragraph], line: Line, edges: dict[Line, float]) -> int | None:
    """Count back to the paragraph that `line` resumes after footnotes, a caption or a lone head."""
    is_mid_sentence = line.text[0].islower()
    for at in range(-2, -min(len(paragraphs), _MOST_ASIDES) - 1, -1):
        last, aside = paragraphs[at][-1], paragraphs[at + 1]
        is_small = all(other.size < line.size and not other.has_size_of(line) for other in aside)
        if not (is_small or (is_mid_sentence and len(aside) == 1 and -at <= _MOST_LONE_LINES + 1)):
            return None
        if last.has_size_of(line) and _turns(last, line) and _is_cut(last, line, edges[last]):
            return at
    return None


def _turns(line: Line, following: Line) -> bool:
    """Whether `following` is on the next page or in the next column."""
    if following.page == line.page:
        return following.y < line.y and following.left > line.right
    return following.page == line.page + 1


def _is_cut(line: Line, following: Line, edge: float) -> bool:
    return (
        not (_FINISHED.search(line.text) or MARKER.match(following.text))
        and not (is_row(line) or is_row(following))
        and line.is_bold == following.is_bold
        and _is_full(line, following, edge)
    )
