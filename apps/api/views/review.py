from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import uuid4

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import require_exporter
from apps.accounts.models import Project, Role
from apps.api.serializers import summaries, verdicts
from apps.api.views.base import Endpoint, checked, filter_of
from apps.api.views.summaries import in_full
from apps.corpus.access import summary_for
from apps.corpus.models import Placement, Sentence
from apps.review import judgments, queue, signoff
from apps.review.chains import Chain, judgments_of, replay
from apps.review.forms import JudgmentForm
from apps.review.lines import Line, lines_of
from apps.review.models import Judgment

SUMMARY = summaries.SummaryDetailSerializer


def read_judgment(
    kind: type[JudgmentForm], sentence: Sentence, given: Mapping[str, Any]
) -> JudgmentForm:
    return checked(kind(sentence, {"key": uuid4(), **given}))


class Verdicts(Endpoint):
    @extend_schema(
        parameters=[summaries.VerdictFilterSerializer],
        responses=verdicts.VerdictSerializer(many=True),
    )
    def get(self, request: Request, key: str) -> Response:
        """List the sentences of a project's summaries as they now stand, checked or not."""
        project, query = (
            require_exporter(self.project(key, Role.VIEWER)),
            self.query(summaries.VerdictFilterSerializer),
        )
        own = {f"sentence__{name}": query[name] for name in query.keys() & {"verdict", "judgment"}}
        found = filter_of(project, query).summaries()
        placed = Placement.objects.current().filter(revision__summary__in=found, **own)
        return self.page_of_findings(
            project,
            "revision__summary",
            placed,
            verdicts.VerdictSerializer,
            partial(_lines, project),
        )


def _lines(project: Project, page: list[Placement]) -> list[Line]:
    placed = Placement.objects.filter(pk__in=[each.pk for each in page]).order_by("pk")
    return lines_of(project, placed.select_related("sentence__summary"))


def _as_they_left_it(page: list[Judgment]) -> list[Chain]:
    whole = judgments_of({each.sentence_id for each in page})
    chains = dict(replay(whole.select_related("sentence__summary", "replaces", "review__user")))
    return [chains[each] for each in page if each in chains]


class ProjectJudgments(Endpoint):
    @extend_schema(
        parameters=[summaries.FilterSerializer], responses=verdicts.JudgmentSerializer(many=True)
    )
    def get(self, request: Request, key: str) -> Response:
        """List every judgment that editors have made in a project, also those since replaced."""
        project = require_exporter(self.project(key, Role.VIEWER))
        found = filter_of(project, self.query()).summaries()
        made = Judgment.objects.at_desk().filter(sentence__summary__in=found)
        return self.page_of_findings(
            project, "sentence__summary", made, verdicts.JudgmentSerializer, _as_they_left_it
        )


class Judgments(Endpoint):
    @extend_schema(responses=verdicts.JudgmentSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the judgments that editors have made of a summary."""
        made = Judgment.objects.at_desk().filter(sentence__summary=self.summary(key))
        return self.page(made, verdicts.JudgmentSerializer, _as_they_left_it)

    @extend_schema(request=verdicts.NewJudgmentSerializer, responses=verdicts.JudgmentSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Judge a sentence. It answers 409 `stale` unless `replaces` names its latest judgment."""
        summary, given = self.summary(key), self.body(verdicts.NewJudgmentSerializer)
        sentence = get_object_or_404(summary.sentences, serial=given["serial"])
        form = read_judgment(JudgmentForm, sentence, given)
        made = judgments.record(summary, sentence, form.answer, form.envelope, by=self.user)
        return Response(verdicts.JudgmentSerializer(*_as_they_left_it([made])).data)


class NextInQueue(Endpoint):
    @extend_schema(
        parameters=[summaries.FilterSerializer], request=None, responses={200: SUMMARY, 204: None}
    )
    def post(self, request: Request, key: str) -> Response:
        """Take your own next summary, or else the riskiest that is nobody's and not open."""
        summary = queue.Queue(filter_of(self.project(key), self.query()), self.user).take_next()
        if summary is None:
            return Response(status=204)
        return Response(in_full(summary_for(self.user, summary.key)))


class SignOff(Endpoint):
    @extend_schema(request=summaries.SignOffSerializer, responses=SUMMARY)
    def post(self, request: Request, key: str) -> Response:
        """Sign a summary off.

        It is refused while a sentence is not backed or has no verdict, while a judgment that an
        edit carried over `needs_confirmation` (judge that sentence again), while an omission is
        `open`, or a colleague holds it. Where the project needs a second person, the reply may
        have you as `first_signed_by`, and a `state` that is still `ready`.
        """
        summary = self.summary(key)
        seen = self.body(summaries.SignOffSerializer)["revision"]
        signoff.sign_off(summary, seen=seen, by=self.user)
        return Response(in_full(summary))


class Hold(Endpoint):
    @extend_schema(request=summaries.HoldSerializer, responses=SUMMARY)
    def put(self, request: Request, key: str) -> Response:
        """Take a summary out of the queue, with a note."""
        summary = self.summary(key)
        signoff.hold(summary, self.body(summaries.HoldSerializer)["note"], by=self.user)
        return Response(in_full(summary))

    @extend_schema(responses={200: SUMMARY})
    def delete(self, request: Request, key: str) -> Response:
        """Release the hold."""
        summary = self.summary(key)
        signoff.release(summary, by=self.user)
        return Response(in_full(summary))
