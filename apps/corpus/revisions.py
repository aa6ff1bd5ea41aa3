"""Makes new revisions. Call these while `state.changing` the summary."""

from dataclasses import dataclass, replace

from django.db.models import Max

from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import intake, search, state
from apps.corpus.insertion import gap_after
from apps.corpus.models import Change, Placement, Revision, Sentence, Source, Summary
from faithreview.engine.files import limits
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span
from faithreview.engine.text.structure.blocks import Style


@dataclass(frozen=True)
class Edit:
    revision: Revision
    #: For each sentence that came into the text with words that were there, those that held them.
    predecessors: dict[Sentence, tuple[Sentence, ...]]
    #: The sentences whose words the editor typed.
    written: tuple[Sentence, ...]


@dataclass(frozen=True)
class _Piece:
    span: Span
    #: The stored sentence that stands here, or None for one that has yet to be checked.
    sentence: Sentence | None = None
    is_claim: bool = False
    predecessors: tuple[Sentence, ...] = ()
    copy_of: int | None = None
    is_written: bool = False

    def shifted(self, by: int) -> "_Piece":
        return replace(self, span=self.span.shifted(by))

    def renewed(self) -> "_Piece":
        """The same words, to be checked again."""
        return replace(self.recut(self.span), is_claim=self.is_claim, copy_of=self.stored.first_id)

    def recut(self, span: Span) -> "_Piece":
        return _Piece(span, predecessors=(self.stored,))

    @property
    def stored(self) -> Sentence:
        if self.sentence is None:
            raise ValueError("A draft is saved before its new sentences are changed again.")
        return self.sentence


class _Draft:
    """A copy of a revision that can be changed, and then saved as the summary's next one."""

    def __init__(self, summary: Summary, base: Revision | None = None) -> None:
        self.summary = summary
        base = base or summary.current_revision()
        self.text, self.source_id, self.reference_id = base.text, base.source_id, base.reference_id
        self.pieces = [
            _Piece(placement.span, placement.sentence, placement.sentence.is_claim)
            for placement in base.placements.select_related("sentence")
        ]

    def position_of(self, sentence: Sentence) -> int:
        for position, piece in enumerate(self.pieces):
            if piece.sentence == sentence:
                return position
        raise RefusedError("Someone has changed this sentence meanwhile.")

    def rewrite(self, at: int, start: int, end: int, words: str) -> None:
        """Put `words` in place of the stretch from `start` to `end`, which holds sentence `at`."""
        old, before = self.pieces[at], Document.of_summary(self.text)
        put = words or _shared_markup(before, start, end)
        self.text = self.text[:start] + put + self.text[end:]
        new = [
            replace(old.renewed(), span=each.span) if each.span.text == old.span.text else each
            for each in _written(words, start)
        ]
        self.pieces[at:] = new + self._moved(self.pieces[at + 1 :], before, len(put) - end + start)

    def insert(self, after: Span | None, words: str) -> None:
        gap = gap_after(Document.of_summary(self.text), after)
        for number, new_number in reversed(gap.renumbered):
            self._replace_markup(number, new_number)
        before, put = Document.of_summary(self.text), gap.before + words + gap.after
        self.text = self.text[: gap.offset] + put + self.text[gap.offset :]
        at = sum(piece.span.start < gap.offset for piece in self.pieces)
        if at and gap.offset < self.pieces[at - 1].span.end:
            raise RefusedError("A sentence cannot go here. Choose another place.")
        new = _written(words, gap.offset + len(gap.before))
        self.pieces[at:] = new + self._moved(self.pieces[at:], before, len(put))

    def _replace_markup(self, old: Span, new: str) -> None:
        # Two items that were merged have the second one's number within their sentence.
        if any(piece.span.overlaps(old) for piece in self.pieces):
            return
        self.text = self.text[: old.start] + new + self.text[old.end :]
        shift = len(new) - len(old.text)
        self.pieces = [p.shifted(shift) if p.span.start >= old.end else p for p in self.pieces]

    def _moved(self, pieces: list[_Piece], before: Document, shift: int) -> list[_Piece]:
        """The pieces that follow a change. Those that may now mean something else are renewed."""
        after, later, is_chained = Document.of_summary(self.text), [], True
        for piece in pieces:
            moved, said = piece.shifted(shift), before.prose.of(piece.span).text
            is_chained = is_chained and bool(before.language.refers_back(said))
            # A row reads differently once the heading of its column is changed.
            is_changed = is_chained or after.prose.of(moved.span).text != said
            later.append(moved.renewed() if is_changed else moved)
        return later

    def stretch_to_delete(self, at: int) -> tuple[int, int]:
        """Sentence `at` with its bullet and one of its gaps, so that paragraphs survive."""
        own = self.pieces[at].span
        previous_end = self.pieces[at - 1].span.end if at else 0
        # A quotation that began in an earlier sentence keeps its closing mark.
        closes = own.text[-1] in '"”' and sum(map(own.text.count, '"“”')) % 2 == 1
        if at == len(self.pieces) - 1:
            return previous_end, len(self.text) - closes
        next_start = self.pieces[at + 1].span.start
        breaks_after = self.text.count("\n", own.end, next_start)
        if at and self.text.count("\n", previous_end, own.start) <= breaks_after:
            return previous_end, own.end - closes
        if not breaks_after:
            return own.start, next_start
        next_line = self.text[self.text.rfind("\n", 0, next_start) : next_start]
        return self.text.rfind("\n", 0, own.start) + 1, next_start - len(next_line.lstrip())

    def save(self, change: Change, by: User) -> Edit:
        if len(self.text) > limits.SUMMARY_LENGTH or len(self.pieces) > limits.SENTENCES:
            raise RefusedError(
                f"A summary may have {limits.SUMMARY_LENGTH:,} characters "
                f"and {limits.SENTENCES:,} sentences at most."
            )
        self.summary.revision_number += 1
        state.reopen(self.summary, by=by)
        revision = self.summary.revisions.create(
            number=self.summary.revision_number,
            text=self.text,
            source_id=self.source_id,
            reference_id=self.reference_id,
            change=change,
            created_by=by,
        )
        search.renew_summary(self.summary, self.text)
        placed = list(zip(self._place_in(revision), self.pieces, strict=True))
        return Edit(
            revision,
            {new: each.predecessors for new, each in placed if each.predecessors},
            tuple(new for new, each in placed if each.is_written),
        )

    def _place_in(self, revision: Revision) -> list[Sentence]:
        serial = self.summary.sentences.aggregate(last=Max("serial"))["last"]
        placements = []
        for position, piece in enumerate(self.pieces):
            sentence = piece.sentence or Sentence(
                summary=self.summary,
                serial=(serial := serial + 1),
                text=piece.span.text,
                is_claim=piece.is_claim,
                copy_of_id=piece.copy_of,
            )
            placements.append(
                Placement(
                    revision=revision, sentence=sentence, position=position, start=piece.span.start
                )
            )
        Sentence.objects.bulk_create(each.sentence for each in placements if not each.sentence.pk)
        Placement.objects.bulk_create(placements)
        return [each.sentence for each in placements]


def _written(words: str, start: int) -> list[_Piece]:
    return [_Piece(span.shifted(start), is_written=True) for span in split_sentences(words)]


def _shared_markup(summary: Document, start: int, end: int) -> str:
    """Deleting "**One." from "**One. Two.**" must leave the asterisks that "Two." needs."""
    marks = [mark for block in summary.blocks_in(start, end) for mark in block.marks]
    spanning = [mark for mark in marks if mark.start < start or end < mark.end]
    opening, closing = {mark.start for mark in spanning}, {mark.end for mark in spanning}
    return "".join(
        summary.text[mark.start : mark.end]
        for mark in marks
        if mark.style is Style.MARKUP and start <= mark.start and mark.end <= end
        if mark.start in opening or mark.end in closing
    )


def reword(summary: Summary, sentence: Sentence, words: str, *, by: User) -> Edit:
    """Replace a sentence with canonical text, which may hold several."""
    draft = _Draft(summary)
    at = draft.position_of(sentence)
    if words == sentence.text:
        raise RefusedError("The sentence is unchanged.")
    span = draft.pieces[at].span
    draft.rewrite(at, span.start, span.end, words)
    return draft.save(Change.FIX, by)


def add(summary: Summary, after: Sentence | None, words: str, *, by: User) -> Edit:
    """Put canonical text after a sentence, or at the start. In a list it becomes an item."""
    draft = _Draft(summary)
    draft.insert(draft.pieces[draft.position_of(after)].span if after else None, words)
    return draft.save(Change.ADD, by)


def delete(summary: Summary, sentence: Sentence, *, by: User) -> Edit:
    draft = _Draft(summary)
    at = draft.position_of(sentence)
    if len(draft.pieces) == 1:
        raise RefusedError("A summary needs a sentence. Reword this one, or hold the summary.")
    draft.rewrite(at, *draft.stretch_to_delete(at), words="")
    return draft.save(Change.DELETE, by)


def merge_with_next(summary: Summary, sentence: Sentence, *, by: User) -> Edit:
    draft = _Draft(summary)
    at = draft.position_of(sentence)
    if at == len(draft.pieces) - 1:
        raise RefusedError("This is the last sentence, so there is none to merge it with.")
    first, second = draft.pieces[at : at + 2]
    both = Span.of(draft.text, first.span.start, second.span.end)
    draft.pieces[at : at + 2] = [_Piece(both, predecessors=(first.stored, second.stored))]
    return draft.save(Change.MERGE, by)


def split(summary: Summary, sentence: Sentence, offset: int, *, by: User) -> Edit:
    draft = _Draft(summary)
    at = draft.position_of(sentence)
    whole = draft.pieces[at].span
    first, second = whole.text[:offset].rstrip(), whole.text[offset:].lstrip()
    if not (first and second):
        raise RefusedError("Put the cursor where the second sentence begins.")
    draft.pieces[at : at + 1] = [
        draft.pieces[at].recut(Span(first, whole.start, whole.start + len(first))),
        draft.pieces[at].recut(Span(second, whole.end - len(second), whole.end)),
    ]
    return draft.save(Change.SPLIT, by)


def mark_as_claim(summary: Summary, sentence: Sentence, *, by: User) -> Edit:
    draft = _Draft(summary)
    at = draft.position_of(sentence)
    draft.pieces[at] = replace(draft.pieces[at].renewed(), is_claim=True)
    return draft.save(Change.CLAIM, by)


def replace_source(summary: Summary, document: Document, *, by: User) -> Edit:
    """This stores a source, so lock the project first."""
    draft = _Draft(summary)
    if summary.project.sources.filter(pk=draft.source_id or 0, text=document.text).exists():
        raise RefusedError("The source is unchanged.")
    source = Source.of(summary.project, document)
    intake.store_sources(summary.project, [source])
    draft.source_id = source.pk
    # No `copy_of` here: what was found against the old source says nothing of the new.
    draft.pieces = [replace(piece.renewed(), copy_of=None) for piece in draft.pieces]
    return draft.save(Change.SOURCE, by)


def restore(summary: Summary, earlier: Revision, *, by: User) -> Edit:
    """Bring back an earlier revision's sentences, with the verdicts and judgments they had."""
    draft, current = _Draft(summary, earlier), _Draft(summary)
    before, after = ({piece.stored for piece in each.pieces} for each in (current, draft))
    copies = {each.first_id: each for each in before - after}
    returning = {each.first_id for each in after}
    # A sentence that was merged, split or given a new source still has its words in both texts.
    recut = {
        piece.stored: span
        for piece in current.pieces
        if piece.stored.first_id not in returning and (span := _found_in(draft.text, piece.span))
    }
    for at, piece in enumerate(draft.pieces):
        if copy := copies.get(piece.stored.first_id):
            draft.pieces[at] = replace(piece, predecessors=(copy,))
        elif piece.stored not in before and piece.span.text in current.text:
            related = (sentence for sentence, span in recut.items() if span.overlaps(piece.span))
            draft.pieces[at] = replace(piece, predecessors=tuple(related))
    return draft.save(Change.RESTORE, by)


def _found_in(text: str, span: Span) -> Span | None:
    """The same words in another revision's text, nearest to where they stand."""
    starts = {text.find(span.text, span.start), text.rfind(span.text, 0, span.end)} - {-1}
    shifts = (start - span.start for start in starts)
    return span.shifted(min(shifts, key=abs)) if starts else None
