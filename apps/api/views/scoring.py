from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import require_exporter, require_role
from apps.accounts.models import Role
from apps.api.serializers import scoring as shapes
from apps.api.serializers.base import JobSerializer, Overlay
from apps.api.views.base import Endpoint, accepted, checked, filter_of
from apps.core.errors import RefusedError
from apps.corpus.access import concealed
from apps.reports.results import Results
from apps.scoring import rechecks, runs, selftests, traces
from apps.scoring.access import run_for, run_metric_for
from apps.scoring.forms import BudgetForm, RunForm
from apps.scoring.models import Score


class Runs(Endpoint):
    @extend_schema(responses=shapes.RunSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a project's runs."""
        own = self.project(key, Role.VIEWER).runs.filter(batch__deleted_at=None)
        return self.page(own, shapes.RunSerializer)

    @extend_schema(request=shapes.NewRunSerializer, responses={202: shapes.RunSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Apply metrics to summaries. The same request within ten minutes gives the same run."""
        project, given = self.project(key), self.body(shapes.NewRunSerializer)
        wanted = filter_of(project, given["filter"])
        plan = checked(RunForm(wanted, given | as_form_fields(given["metrics"]))).plan
        if plan.problems:
            raise RefusedError(" ".join(plan.problems))
        run = runs.start_scoring(plan, by=self.user)
        return accepted(shapes.RunSerializer(run).data)


def as_form_fields(metrics: list[dict[str, Any]]) -> dict[str, Any]:
    names = [each["name"] for each in metrics]
    if len(set(names)) < len(names):
        raise ValidationError({"metrics": "Name each metric once."})
    return {"metrics": names} | {
        f"{setting}_{each['name']}": each.get(setting)
        for each in metrics
        for setting in ("against", "threshold")
    }


class OneRun(Endpoint):
    @extend_schema(responses=shapes.RunDetailSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read a run, with each metric's mean and pass rate so far."""
        run = run_for(self.user, key, Role.VIEWER)
        results = [Results(each) for each in run.metrics.select_related("configuration")]
        return Response(shapes.RunDetailSerializer(Overlay(run, results=results)).data)


class RunScores(Endpoint):
    @extend_schema(responses=shapes.ScoreSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List a run's scores, one for each summary and metric."""
        run = run_for(self.user, key, Role.VIEWER)
        require_exporter(run.project)
        thresholds = dict(run.metrics.values_list("configuration", "threshold"))
        scores = Score.objects.filter(configuration__in=thresholds, revision__runs=run)
        visible = scores.exclude(concealed(run.project, "revision__summary"))
        return self.page_of_findings(
            run.project,
            "revision__summary",
            visible.select_related("configuration", "revision__summary"),
            shapes.ScoreSerializer,
            lambda page: [Overlay(s, grade=s.at(thresholds[s.configuration_id])) for s in page],
        )


class CancelRun(Endpoint):
    @extend_schema(request=None, responses=shapes.RunSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Stop a run. What it has found stays."""
        run = run_for(self.user, key)
        runs.cancel(run, by=self.user)
        return Response(shapes.RunSerializer(run).data)


class RetryRun(Endpoint):
    @extend_schema(request=shapes.RetrySerializer, responses={202: shapes.RunSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Start again what failed, was cancelled or was stopped, with a new budget if given."""
        run = run_for(self.user, key)
        if given := self.body(shapes.RetrySerializer):
            budget = checked(BudgetForm({**BudgetForm.of(run.budget).initial, **given})).budget
            runs.go_on(run, budget, by=self.user)
        else:
            runs.retry(run, by=self.user)
        return accepted(shapes.RunSerializer(run).data)


class Checks(Endpoint):
    @extend_schema(request=shapes.NewChecksSerializer, responses={202: shapes.RunSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Have the project's checker check summaries that are here already."""
        project, given = self.project(key), self.body(shapes.NewChecksSerializer)
        if given["scope"] == "outdated":
            require_role(project, Role.OWNER)
            run = rechecks.start(project, with_signed_off=given["with_signed_off"], by=self.user)
        else:
            run = runs.start_checking(project, everything=given["scope"] == "all", by=self.user)
        return accepted(shapes.RunSerializer(run).data)


class SelfTests(Endpoint):
    pagination_class = None

    @extend_schema(responses=shapes.SelfTestSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the checkers that a project could use, each with its last self-test."""
        checkers = selftests.checkers_of(self.project(key))
        return Response(shapes.SelfTestSerializer(checkers, many=True).data)

    @extend_schema(request=shapes.NewSelfTestSerializer, responses={202: shapes.SelfTestSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Start a self-test."""
        checkers = selftests.checkers_of(self.project(key))
        named = self.body(shapes.NewSelfTestSerializer).get("checker")
        found = [each for each in checkers if (each.key == named if named else each.is_chosen)]
        if not found:
            raise ValidationError({"checker": "There is no such checker."})
        selftests.start(found[0], by=self.user)
        return Response(shapes.SelfTestSerializer(found[0]).data, 202)


class Threshold(Endpoint):
    @extend_schema(request=shapes.ThresholdSerializer, responses=shapes.RunMetricSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Set the threshold of one metric of a run. Nothing is scored again."""
        run_metric = run_metric_for(self.user, key)
        runs.set_threshold(run_metric, **self.body(shapes.ThresholdSerializer), by=self.user)
        return Response(shapes.RunMetricSerializer(Results(run_metric)).data)


class MetricBySystem(Endpoint):
    @extend_schema(responses=shapes.SystemsTableSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Compare the systems of a run on one of its metrics."""
        from apps.reports import comparisons

        run_metric = run_metric_for(self.user, key, Role.VIEWER)
        systems = comparisons.systems_in(run_metric.run)
        table = comparisons.compare_systems(Results(run_metric), systems)
        return Response(shapes.SystemsTableSerializer(table).data)


class MetricAccuracy(Endpoint):
    @extend_schema(
        parameters=[shapes.AccuracyQuerySerializer], responses=shapes.MetricAccuracySerializer
    )
    def get(self, request: Request, key: str) -> Response:
        """Compare one metric of a run with known labels, or with editors' judgments."""
        from apps.reports.accuracy import Assessment, Truth

        run_metric = run_metric_for(self.user, key, Role.VIEWER)
        query = self.query(shapes.AccuracyQuerySerializer)
        truth = Truth.of(run_metric.run, query["truth"])
        assessment = Assessment(Results(run_metric), truth, query["level"])
        return Response(shapes.MetricAccuracySerializer(assessment).data)


class Traces(Endpoint):
    @extend_schema(responses=shapes.TraceSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the stored traces of `alignment` and `diff` for a summary's current text."""
        revision = self.summary(key).current_revision()
        return self.page(revision.traces.select_related("configuration"), shapes.TraceSerializer)

    @extend_schema(request=shapes.NewTraceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Have the trace of `alignment` made, unless that has been done."""
        revision = self.summary(key).current_revision()
        default = "reference" if revision.reference_id else "source"
        against = self.body(shapes.NewTraceSerializer).get("against", default)
        if not getattr(revision, f"{against}_id"):
            raise RefusedError(f"This summary has no {against}.")
        traces.request(revision, against)
        return accepted(JobSerializer(traces.job_group(revision)).data)
