"""Applies one metric to some revisions, and stores what it finds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Prefetch, QuerySet

from apps.accounts.models import Project
from apps.core.hashing import digest
from apps.corpus.models import Placement, Revision, Summary
from apps.jobs.leases import Lease
from apps.scoring import verdicts
from apps.scoring.models import Configuration, Score, Trace, Verdict
from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.metrics.base import Measurement, Metric
from faithreview.engine.metrics.fidelity import backed_share
from faithreview.engine.text.copying import length_and_copied_share
from faithreview.engine.text.languages import language_in, language_named


@dataclass
class Results:
    configuration: Configuration
    revisions: list[Revision]
    scores: list[Score] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    #: Why an LLM could not go on, and the ids of the revisions that are still to be scored.
    stop: ModelUnavailableError | None = None
    unfinished: list[int] = field(default_factory=list)

    @property
    def errors(self) -> dict[int, str]:
        return {score.revision.pk: score.error for score in self.scores if score.error}

    def add(self, revision: Revision, measured: Measurement) -> None:
        details = dict(measured.details)
        owner = {"configuration": self.configuration, "revision": revision}
        if Trace.LISTS[0] in details:
            self.traces.append(Trace(**owner, **{name: details.pop(name) for name in Trace.LISTS}))
        other = getattr(revision, self.configuration.against)
        words, copied = length_and_copied_share(revision.text, other.text if other else "")
        self.scores.append(
            Score(
                **owner,
                value=measured.score,
                sentence_scores=[finding.score for finding in measured.findings],
                words=words,
                copied=copied,
                error=measured.error,
                details=details,
            )
        )

    def add_verdicts(self, found: Mapping[Placement, Finding]) -> None:
        self.verdicts += [
            verdicts.of(finding, placement, self.configuration)
            for placement, finding in found.items()
            if not finding.failure
        ]

    def save(self) -> None:
        """Call it in a transaction.

        A summary that was deleted meanwhile, or was given a question, is passed over.
        """
        questions = {each.summary_id: each.summary.question for each in self.revisions}
        locked = Summary.objects.filter(pk__in=questions).select_for_update(no_key=True)
        stored = locked.order_by("pk").values_list("pk", "question")
        unchanged = {pk for pk, question in stored if question == questions[pk]}
        scores = [each for each in self.scores if each.revision.summary_id in unchanged]
        failed_before = self.configuration.scores.exclude(error="")
        failed_before.filter(revision__in=[score.revision for score in scores]).delete()
        Score.objects.bulk_create(scores, ignore_conflicts=True)
        Trace.objects.bulk_create(
            [each for each in self.traces if each.revision.summary_id in unchanged],
            ignore_conflicts=True,
        )
        Verdict.objects.bulk_create(
            [each for each in self.verdicts if each.sentence.summary_id in unchanged],
            ignore_conflicts=True,
        )


def with_texts(revision_ids: Iterable[int]) -> QuerySet[Revision]:
    placements = Prefetch("placements", Placement.objects.select_related("sentence"))
    revisions = Revision.objects.filter(pk__in=revision_ids, summary__batch__deleted_at=None)
    related = revisions.select_related("summary__project", "source", "reference")
    return related.prefetch_related(placements).order_by("pk")


def by_other_text(revisions: Sequence[Revision]) -> Iterator[tuple[str, list[Revision]]]:
    """Group revisions by whether they are checked against a source or a reference."""
    for against in sorted({each.against for each in revisions}):
        yield against, [each for each in revisions if each.against == against]


def case_of(revision: Revision, against: str, wanted: Iterable[Placement] | None = None) -> Case:
    placements, summary = revision.placements.all(), revision.summary
    named = language_in(summary.own_columns) or language_named(summary.project.language)
    return Case(
        source=getattr(revision, against).document.as_source_of(revision.text, named),
        summary=revision.text,
        sentences=tuple(placement.span for placement in placements),
        wanted=None if wanted is None else tuple(placement.position for placement in wanted),
        claims=frozenset(each.position for each in placements if each.sentence.is_claim),
        question=summary.question,
        id=revision.summary_id,
    )


def measure(
    project: Project, metric: Metric, revisions: Sequence[Revision], lease: Lease
) -> Results:
    """Score the revisions that this configuration has no good score for yet."""
    results = Results(configuration_of(project, metric), list(revisions))
    good = results.configuration.scores.filter(revision__in=revisions, error="")
    scored = set(good.values_list("revision", flat=True))
    todo = []
    for revision in (each for each in revisions if each.pk not in scored):
        if getattr(revision, metric.against):
            todo.append(revision)
        else:
            results.add(revision, Measurement.failed(f"It has no {metric.against}."))
    score = _check if metric.is_checker else _score
    try:
        score(results, metric, todo, lease)
    except ModelUnavailableError as error:
        # After a stop, retry one by one: stored replies may be enough for some summaries.
        for revision in todo:
            try:
                score(results, metric, [revision], lease)
            except ModelUnavailableError:
                results.stop = error
                results.revisions.remove(revision)
                results.unfinished.append(revision.pk)
    return results


def findings_on(
    checker: Metric, revisions: Sequence[Revision], is_wanted: Callable[[int], bool], lease: Lease
) -> dict[Placement, Finding]:
    """Check the sentences whose ids are wanted. The others are only their context."""
    wanted = {
        revision: some
        for revision in revisions
        if (some := [each for each in revision.placements.all() if is_wanted(each.sentence_id)])
    }
    cases = [case_of(revision, checker.against, some) for revision, some in wanted.items()]
    found: dict[Placement, Finding] = {}
    for some, measured in zip(wanted.values(), checker.score(cases, lease.beat), strict=True):
        found |= dict(zip(some, measured.findings, strict=True))
    return found


def _score(results: Results, metric: Metric, revisions: list[Revision], lease: Lease) -> None:
    measured = metric.score([case_of(each, metric.against) for each in revisions], lease.beat)
    for revision, measurement in zip(revisions, measured, strict=True):
        results.add(revision, measurement)


def _check(results: Results, metric: Metric, revisions: list[Revision], lease: Lease) -> None:
    """Ask a checker only about the sentences that it has not seen in any revision."""
    stored = results.configuration.verdicts.filter(sentence__placements__revision__in=revisions)
    scores = dict(stored.values_list("sentence", "score"))
    fresh = findings_on(metric, revisions, lambda sentence: sentence not in scores, lease)
    results.add_verdicts(fresh)
    for revision in revisions:
        findings = [
            fresh.get(each) or Finding(each.span, scores[each.sentence_id])
            for each in revision.placements.all()
        ]
        results.add(revision, backed_share(findings, metric.threshold))


def configuration_of(project: Project, metric: Metric) -> Configuration:
    fields = {
        "metric": metric.name,
        "settings": metric.settings,
        "model_name": metric.model,
        "model_revision": metric.revision,
        "against": metric.against,
        "caveat": metric.caveat,
    }
    return project.configurations.get_or_create(fingerprint=digest(fields), defaults=fields)[0]
