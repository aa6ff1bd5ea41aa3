from rest_framework import serializers

from apps.api.serializers.base import Maybe, Shape, Text
from apps.api.serializers.scoring import UsageSerializer, WantedMetricSerializer
from apps.api.serializers.summaries import MOST_IN_BULK, FilterSerializer
from apps.generation.forms import LONGEST_NAME, LONGEST_PROMPT


class NewSourcesSerializer(Shape):
    sources = serializers.ListField(
        child=serializers.JSONField(),
        min_length=1,
        max_length=MOST_IN_BULK,
        help_text="Each has a `source`, and may have an `id`, `title`, `question`, `reference` "
        "and columns of your own.",
    )


class NewSourceImportSerializer(Shape):
    file = serializers.FileField(help_text="CSV, TSV, XLSX, XLS, ODS, JSON or JSONL.")
    map = serializers.ListField(child=Text(), default=list, help_text="Each is `FIELD=COLUMN`.")
    sheet = Text(default="", allow_blank=True)


class SourceRowSerializer(Shape):
    key = serializers.CharField()
    id = serializers.CharField(source="external_id")
    title = serializers.CharField()
    question = Maybe()
    extra = serializers.DictField(source="own_columns", help_text="Your own columns.")
    batch = serializers.CharField(source="batch.key")
    created_at = serializers.DateTimeField()


class SystemSerializer(Shape):
    key = serializers.CharField()
    name = serializers.CharField()
    llm = Maybe(help_text="The name of the configured LLM. Null for a local summariser.")
    model = serializers.CharField()
    revision = Maybe(help_text="A local model's commit, once it has been loaded.")
    prompt = Maybe()
    temperature = serializers.FloatField()
    batch = serializers.CharField(source="batch.key", help_text="It holds the summaries.")
    created_at = serializers.DateTimeField()


class NewGenerationSerializer(Shape):
    """A system that exists needs only its name."""

    system = Text(max_length=LONGEST_NAME)
    model = Text(required=False, help_text="A configured LLM, or a summariser that is offered.")
    prompt = Text(required=False, allow_blank=True, max_length=LONGEST_PROMPT)
    temperature = serializers.FloatField(required=False, min_value=0, max_value=2)
    sources = Text(
        required=False,
        help_text="`imported`, the key of an import of sources, or `summaries` for the sources of "
        "those in `filter`. Default: `imported` if there are any and there is no filter.",
    )
    filter = FilterSerializer(default=dict)
    metrics = WantedMetricSerializer(many=True, default=list, help_text="Besides the checker.")
    llm = Text(required=False, help_text="The name of a configured LLM, for the metrics.")
    llm_chunks = serializers.BooleanField(default=False)
    reasons = serializers.BooleanField(default=False)
    budget_tokens = serializers.IntegerField(required=False, min_value=1)
    budget_dollars = serializers.FloatField(required=False, min_value=0)


class EstimateSerializer(Shape):
    to_write = serializers.IntegerField(source="count")
    written_before = serializers.IntegerField()
    cost = UsageSerializer(source="estimate", allow_null=True, help_text="Null with no LLM.")
    destinations = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField(), help_text="What forbids it.")
