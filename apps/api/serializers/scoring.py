from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from apps.api.serializers.base import (
    JobSerializer,
    Maybe,
    OneOf,
    OptionalIntervalSerializer,
    Shape,
    Text,
)
from apps.api.serializers.summaries import FilterSerializer
from apps.scoring.models import Against, StopCause
from faithreview.engine.metrics import METRICS


class WantedMetricSerializer(Shape):
    name = OneOf(METRICS)
    against = OneOf(Against, required=False)
    threshold = serializers.FloatField(required=False, min_value=-1, max_value=1)


class NewRunSerializer(Shape):
    name = Text(required=False, max_length=200)
    metrics = WantedMetricSerializer(many=True, allow_empty=False)
    filter = FilterSerializer(default=dict)
    revision = OneOf(["original", "current"], default="original")
    llm = Text(required=False, help_text="The name of a configured LLM.")
    llm_chunks = serializers.BooleanField(default=False)
    reasons = serializers.BooleanField(default=False)
    budget_tokens = serializers.IntegerField(required=False, min_value=1)
    budget_dollars = serializers.FloatField(required=False, min_value=0)


class RetrySerializer(Shape):
    """A budget counts what the run has spent so far. Null removes it."""

    budget_tokens = serializers.IntegerField(required=False, allow_null=True, min_value=1)
    budget_dollars = serializers.FloatField(required=False, allow_null=True, min_value=0)


class UsageSerializer(Shape):
    tokens = serializers.IntegerField()
    dollars = serializers.FloatField(
        source="cost", allow_null=True, help_text="Null when the price is unknown."
    )


class RunSerializer(Shape):
    key = serializers.CharField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    stop_reason = Maybe(help_text="Why its LLM work was stopped.")
    stop_cause = Maybe(help_text=f"The kind of reason: {', '.join(StopCause.values)}.")
    spent = UsageSerializer(source="usage")
    job = JobSerializer(source="job_group")


@extend_schema_serializer(component_name="Series")
class RunMetricSerializer(Shape):
    key = serializers.CharField(source="run_metric.key")
    metric = OneOf(METRICS, source="run_metric.spec.metric")
    against = OneOf(Against, source="run_metric.spec.against")
    threshold = serializers.FloatField(source="run_metric.threshold")
    model = Maybe(source="run_metric.configuration")
    mean = serializers.FloatField(allow_null=True)
    pass_rate = serializers.FloatField(allow_null=True)
    passes = serializers.IntegerField()
    unchecked = serializers.IntegerField(help_text="Summaries that could not be checked.")


class RunDetailSerializer(RunSerializer):
    results = RunMetricSerializer(many=True)


class _MadeBy(Shape):
    metric = OneOf(METRICS, source="configuration.metric")
    against = OneOf(Against, source="configuration.against")
    model = serializers.CharField(source="configuration")
    revision = serializers.IntegerField(source="revision.number")


class ScoreSerializer(_MadeBy):
    summary_key = serializers.CharField(source="revision.summary.key")
    summary_id = serializers.CharField(source="revision.summary.external_id")
    system = Maybe(source="revision.summary.system")
    score = serializers.FloatField(source="grade.value", allow_null=True)
    passed = serializers.BooleanField(source="grade.passed", default=False)
    error = Maybe()
    details = serializers.DictField()


class TraceSerializer(_MadeBy):
    """The chunks have the fields that the `alignment` metric defines."""

    matched_pairs = serializers.ListField(child=serializers.DictField())
    missed_reference_chunks = serializers.ListField(child=serializers.DictField())
    extra_output_chunks = serializers.ListField(child=serializers.DictField())


class NewTraceSerializer(Shape):
    against = OneOf(Against, required=False, help_text="Default: the reference, else the source.")


class ThresholdSerializer(Shape):
    threshold = serializers.FloatField(min_value=-1, max_value=1)


class NewChecksSerializer(Shape):
    scope = OneOf(
        ["unchecked", "all", "outdated"],
        default="unchecked",
        help_text="`outdated` is what an older checker checked. It is for owners.",
    )
    with_signed_off = serializers.BooleanField(default=False, help_text="For `outdated`.")


class SelfTestSerializer(Shape):
    checker = serializers.CharField(source="key")
    llm = Maybe(source="spec.llm")
    fast = serializers.BooleanField(source="spec.fast")
    is_chosen = serializers.BooleanField()
    state = Maybe(source="job.state", help_text="Of its last test's job.")
    report = serializers.DictField(source="result.report", allow_null=True)


class NewSelfTestSerializer(Shape):
    checker = Text(required=False, help_text="Default: the one in use.")


class SystemRowSerializer(Shape):
    system = serializers.CharField()
    count = serializers.IntegerField()
    pass_rate = OptionalIntervalSerializer()
    mean = OptionalIntervalSerializer()
    flag_rate = serializers.FloatField(allow_null=True)
    unchecked = serializers.IntegerField()


class SystemsTableSerializer(Shape):
    """On the sources that every system has a score for."""

    sources = serializers.IntegerField()
    systems = SystemRowSerializer(many=True, source="rows")


class AccuracyQuerySerializer(Shape):
    truth = OneOf(["known", "desk"], default="known")
    level = OneOf(["summaries", "sentences"], default="summaries")


class MetricAccuracySerializer(Shape):
    count = serializers.IntegerField(source="accuracy.count")
    false_pass_rate = OptionalIntervalSerializer(source="accuracy.false_pass_rate")
    false_fail_rate = OptionalIntervalSerializer(source="accuracy.false_fail_rate")
    balanced_accuracy = OptionalIntervalSerializer(source="accuracy.balanced_accuracy")
    roc_auc = OptionalIntervalSerializer(source="accuracy.roc_auc")
    suggested_threshold = serializers.FloatField(source="suggestion.threshold", allow_null=True)
