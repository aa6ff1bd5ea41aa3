"""Finds what a page says with lines and shapes: rules, strokes through text, boxes and bullets."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from faithreview.engine.files.documents import symbols
from faithreview.engine.files.documents.pdf.lines import Rule

BULLET = "•"
_THICKEST_RULE = 3.2
_SMALLEST_BOX, _LARGEST_BOX = 6, 22
#: More than these is a map or a plot.
_MOST_POINTS, _MOST_SHAPES = 2000, 600


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: list[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left < x < self.right and self.top < y < self.bottom


class _Shape(NamedTuple):
    box: Box
    points: int
    is_outline: bool


@dataclass(slots=True)
class Drawing:
    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    #: The character that each box or bullet stands for.
    marks: dict[Box, str] = field(default_factory=dict)


def annotated(page: pdfium.PdfPage) -> list[tuple[str, Box]]:
    """Return a form's boxes with their characters, and a reviewer's strokes with ""."""
    found = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, area, quad = (
            raw.FPDFPage_GetAnnot(page, index),
            raw.FS_RECTF(),
            raw.FS_QUADPOINTSF(),
        )
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
                corners = [(getattr(quad, f"x{n}"), getattr(quad, f"y{n}")) for n in range(1, 5)]
                found.append(("", Box.around(corners)))
        elif kind == raw.FPDF_ANNOT_WIDGET and (state := _state(annotation)):
            raw.FPDFAnnot_GetRect(annotation, area)
            found.append(
                (symbols.box(state != "Off"), Box(area.left, area.top, area.right, area.bottom))
            )
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _state(widget: Any) -> str:
    name = (raw.FPDF_WCHAR * 256)()
    raw.FPDFAnnot_GetStringValue(widget, b"AS", name, 512)
    return "".join(chr(code) for code in name if code)


def of(
    page: pdfium.PdfPage, frame: pdfium.PdfMatrix, annotations: list[tuple[str, Box]]
) -> Drawing:
    """Measure the page's drawings in the `frame` of its text."""
    drawing = Drawing()
    shapes: list[_Shape] = []
    count = raw.FPDFPage_CountObjects(page)
    for path, matrix in _paths([raw.FPDFPage_GetObject(page, at) for at in range(count)], frame):
        shapes += _trace(path, matrix, drawing)
    for character, area in annotations:
        box = Box.around([frame.on_point(*area[:2]), frame.on_point(*area[2:])])
        if character:
            drawing.marks[box] = character
        else:
            drawing.level.append(Rule(box.centre[1], box.left, box.right))
    shapes.sort(key=lambda shape: -shape.box.width)
    for shape in shapes if len(shapes) < _MOST_SHAPES else ():
        is_new = not any(box.holds(*shape.box.centre) for box in drawing.marks)
        if is_new and (character := _mark(shape, shapes)):
            drawing.marks[shape.box] = character
    return Drawing(_joined(drawing.level), _joined(drawing.upright), drawing.marks)


def _paths(objects: list[Any], outer: pdfium.PdfMatrix) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    for each in objects:
        if (kind := raw.FPDFPageObj_GetType(each)) in {
            raw.FPDF_PAGEOBJ_PATH,
            raw.FPDF_PAGEOBJ_FORM,
        }:
            raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                yield each, matrix
            else:
                count = raw.FPDFFormObj_CountObjects(each)
                yield from _paths(
                    [raw.FPDFFormObj_GetObject(each, n) for n in range(count)], matrix
                )


def _trace(path: Any, matrix: pdfium.PdfMatrix, drawing: Drawing) -> Iterator[_Shape]:
    """Add a path's rules to the drawing, and yield its small shapes."""
    raw.FPDFPath_GetDrawMode(path, fill := c_int(), stroke := c_int())
    for points in _figures(path, matrix):
        box = Box.around(points)
        short, long = sorted([box.width, box.bottom - box.top])
        if short > 1.5 and long < min(2 * short, _LARGEST_BOX):
            yield _Shape(box, len(points), bool(stroke) and (not fill or _is_pale(path)))
            continue
        sides = [Box.around(list(ends)) for ends in pairwise(points)] if stroke else []
        for left, top, right, bottom in [box] if short < _THICKEST_RULE else sides:
            if bottom - top < min(_THICKEST_RULE, (right - left) / 3):
                drawing.level.append(Rule((top + bottom) / 2, left, right))
            elif right - left < min(_THICKEST_RULE, (bottom - top) / 3):
                drawing.upright.append(Rule((left + right) / 2, top, bottom))


def _figures(path: Any, matrix: pdfium.PdfMatrix) -> list[list[tuple[float, float]]]:
    figures: list[list[tuple[float, float]]] = []
    x, y = c_float(), c_float()
    count = raw.FPDFPath_CountSegments(path)
    for at in range(count if count < _MOST_POINTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not figures or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    return figures


def _is_pale(path: Any) -> bool:
    colour = [c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(path, *colour)
    return all(part.value > 220 for part in colour[:3])


def _mark(shape: _Shape, shapes: list[_Shape]) -> str:
    """Tell a bullet, an empty box, or one with a tick, a cross or a dot in it."""
    box = shape.box
    if shape.points < 4 or not 0.8 < box.width / (box.bottom - box.top) < 1.25:
        return ""
    if box.width < _SMALLEST_BOX:
        return BULLET
    inside = [
        other.points
        for other in shapes
        if box.holds(*other.box.centre) and (other.points < 4 or other.box.width < 0.85 * box.width)
    ]
    if inside:
        # A box with more drawn in it than a tick or a cross is an icon.
        is_simple = len(inside) < 3 and (shape.is_outline or sum(inside) < 8)
        return symbols.TICKED if is_simple else ""
    return symbols.UNTICKED if shape.is_outline else ""


def _joined(rules: list[Rule]) -> list[Rule]:
    """Make one rule of the pieces that a table's cells each draw."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules):
        if tracks and rule.at - tracks[-1][0].at < 1:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    whole: list[Rule] = []
    for track in tracks:
        at = track[0].at
        for _, start, end in sorted(track, key=lambda rule: rule.start):
            if whole and whole[-1].at == at and start < whole[-1].end + _THICKEST_RULE:
                whole[-1] = whole[-1]._replace(end=max(end, whole[-1].end))
            else:
                whole.append(Rule(at, start, end))
    return whole
