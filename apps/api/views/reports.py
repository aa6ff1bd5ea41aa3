"""What needs numpy and scipy is imported on first use."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Role
from apps.api.serializers import reports as shapes
from apps.api.serializers.base import Overlay
from apps.api.views.base import Endpoint, checked, filter_of
from apps.corpus.access import record_seen
from apps.corpus.models import Decision
from apps.reports.access import draw_for, sample_for
from apps.reports.error_rates import judging
from apps.reports.forms import MarginForm, SystemsForm, TrendForm
from apps.reports.models import Sample


class FlagRates(Endpoint):
    @extend_schema(parameters=[shapes.TrendQuerySerializer], responses=shapes.TrendSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Count the checker's flags for each system or value of a column, and over time."""
        project, query = self.project(key, Role.VIEWER), self.query(shapes.TrendQuerySerializer)
        trend = checked(TrendForm(filter_of(project, query), query)).trend
        return Response(shapes.TrendSerializer(trend).data)


class SystemComparison(Endpoint):
    @extend_schema(
        parameters=[shapes.SystemsQuerySerializer], responses=shapes.HeadToHeadSerializer
    )
    def get(self, request: Request, key: str) -> Response:
        """Compare two systems on the sources that they share."""
        from apps.reports.head_to_head import HeadToHead

        project, query = self.project(key, Role.VIEWER), self.query(shapes.SystemsQuerySerializer)
        wanted = filter_of(project, query)
        compared = HeadToHead(wanted, **checked(SystemsForm(wanted, query)).cleaned_data)
        every = compared.regressions
        worst = every[: shapes.MOST_REGRESSIONS]
        record_seen(project, [side.key for p in worst for side in (p.first, p.second)], "key")
        shown = Overlay(compared, regressions=worst, regression_count=len(every))
        return Response(shapes.HeadToHeadSerializer(shown).data)


class ErrorRates(Endpoint):
    @extend_schema(responses=shapes.ErrorRateSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the samples that were drawn to measure the error rate."""
        samples = self.project(key, Role.VIEWER).samples.all()
        return self.page(samples, shapes.ErrorRateSerializer, lambda page: list(map(_result, page)))

    @extend_schema(request=shapes.NewSampleSerializer, responses={201: shapes.ErrorRateSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Draw as many sentences as the margin needs. An unfinished sample is not drawn again."""
        from apps.reports.error_rates import drawing

        project, given = self.project(key), self.body(shapes.NewSampleSerializer)
        margin = checked(MarginForm(given)).cleaned_data["margin"]
        plan = drawing.Plan(filter_of(project, given["filter"]), margin)
        sample = drawing.draw(plan, by=self.user)
        return Response(shapes.ErrorRateSerializer(_result(sample)).data, 201)


class OneErrorRate(Endpoint):
    @extend_schema(responses=shapes.ErrorRateSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read the error rate by the judgments so far."""
        return Response(
            shapes.ErrorRateSerializer(_result(sample_for(self.user, key, Role.VIEWER))).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Delete a sample with its judgments. For owners."""
        from apps.reports.error_rates import drawing

        drawing.delete(sample_for(self.user, key, Role.OWNER), by=self.user)
        return Response(status=204)


class NextDraw(Endpoint):
    @extend_schema(request=None, responses={200: shapes.DrawSerializer, 204: None})
    def post(self, request: Request, key: str) -> Response:
        """Take the next sentence of a sample. 204 means that there is none for you."""
        draw = judging.take_next(sample_for(self.user, key), self.user)
        return Response(shapes.DrawSerializer(draw).data) if draw else Response(status=204)


class OneDraw(Endpoint):
    @extend_schema(request=shapes.DrawJudgmentSerializer, responses=shapes.DrawSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Judge a sentence that you were given, or change your judgment."""
        draw, given = draw_for(self.user, key), self.body(shapes.DrawJudgmentSerializer)
        judging.judge(draw, Decision(given["judgment"]), by=self.user)
        return Response(shapes.DrawSerializer(draw).data)


def _result(sample: Sample) -> Overlay:
    from apps.reports.error_rates.results import Result

    result = Result(sample)
    return Overlay(result, known_rate=None if result.rate.value is None else result.rate)
