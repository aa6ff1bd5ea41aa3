"""The practice round: exercises made of the shipped planted cases, and their feedback."""

from dataclasses import dataclass, replace

from apps.campaigns.models import Assignment, Campaign, Item, Use
from apps.campaigns.votes import known_answers
from apps.corpus import intake
from apps.corpus.models import Origin, Revision
from faithreview.engine.files.reader import read_rows
from faithreview.engine.files.rows import Row

#: Each exercise has one changed sentence, of one of these kinds, and this is what it teaches.
_EXPLANATIONS = {
    "figure": "It changes a number, a unit, a period or the group that was counted.",
    "certainty": "It drops or strengthens a qualifier that the source has.",
    "sum": "A total of figures that the source gives is backed.",
    "attribution": "It drops or changes who made the claim.",
    "link": "It states a cause where the source has only an order of events.",
}
EXERCISES = len(_EXPLANATIONS)


@dataclass(frozen=True)
class Feedback:
    expected: str
    answer: str
    explanation: str

    @property
    def is_right(self) -> bool:
        return self.answer == self.expected


def add_planted(campaign: Campaign) -> None:
    project = campaign.project
    batch = intake.batch_for_origin(project, Origin.PRACTICE)
    for row, explanations in _exercises():
        draft = intake.Draft.of(project, row)
        intake.add(batch, [draft], by=None)
        revision = Revision.objects.get(
            summary__batch=batch, summary__fingerprint=draft.fingerprint
        )
        Item.objects.create(
            campaign=campaign,
            summary_id=revision.summary_id,
            revision=revision,
            use=Use.PRACTICE,
            explanations=explanations,
        )


def feedback_on(assignment: Assignment) -> dict[int, Feedback]:
    """By serial. There is none before submitting, and never any on gold or work."""
    if assignment.use != Use.PRACTICE or not assignment.review.submitted_at:
        return {}
    first = assignment.review.judgments.filter(is_afterthought=False).order_by("pk")
    answers = {each.sentence_id: each for each in first.select_related("sentence")}
    explanations = assignment.item.explanations
    return {
        (serial := answers[pk].sentence.serial): Feedback(
            expected, answers[pk].value, explanations.get(str(serial), "")
        )
        for pk, expected in known_answers([assignment.item.revision_id]).items()
    }


def _exercises() -> list[tuple[Row, dict[str, str]]]:
    """One case of each kind, each about another source."""
    from faithreview.engine.assessment.planted import SHIPPED_CASES

    rows = [row for row in read_rows(SHIPPED_CASES) if isinstance(row, Row)]
    cases = {(row.own_columns["source_id"], row.own_columns["kind"]): row for row in rows}
    sources = dict.fromkeys(source for source, _ in cases)
    return [
        _exercise(cases[source, kind], cases[source, "faithful"], explanation)
        for source, (kind, explanation) in zip(sources, _EXPLANATIONS.items(), strict=False)
    ]


def _exercise(row: Row, faithful: Row, explanation: str) -> tuple[Row, dict[str, str]]:
    texts = [span.text for span in row.sentences]
    changed = texts.index(str(row.own_columns["sentence"]))
    is_sound = row.own_columns["expect"] == "pass"
    if not is_sound:
        explanation += f" A backed version: “{faithful.sentences[changed].text}”"
    labels = tuple(is_sound or at != changed for at in range(len(texts)))
    exercise = replace(row, id=f"practice:{row.id}", sentence_labels=labels, own_columns={})
    return exercise, {str(changed + 1): explanation}
