from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.urls import reverse
from rest_framework import serializers

from apps.api.jobs import Work
from apps.jobs.models import JobState
from faithreview.engine.text.canonical import canonical


class Shape(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Unlike DRF's own, it refuses a name that it does not know: a typo must not pass."""
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            errors = {canonical(name): ["There is no such field."] for name in sorted(unknown)}
            raise serializers.ValidationError(errors)
        return super().to_internal_value(data)


class Text(serializers.CharField):
    """Text in the form in which it is stored."""

    def to_internal_value(self, data: Any) -> str:
        text = canonical(super().to_internal_value(data))
        if not (text or self.allow_blank):
            self.fail("blank")
        return text


class Maybe(serializers.CharField):
    """Null where the record has nothing, or an empty text."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("allow_null", True)
        super().__init__(**options)

    def get_attribute(self, instance: Any) -> Any:
        return super().get_attribute(instance) or None


class OneOf(serializers.ChoiceField):
    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        super().__init__([str(choice) for choice in choices], **options)

    def get_attribute(self, instance: Any) -> Any:
        return super().get_attribute(instance) or None


class Overlay:
    """A record with further attributes, which a view has worked out for a serializer to read."""

    def __init__(self, record: object, **attributes: object) -> None:
        vars(self).update(attributes, _record=record)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._record, name)


class PassageSerializer(Shape):
    """An exact slice of a text. Offsets count code points."""

    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    place = serializers.CharField(required=False, help_text="Part and page, or speaker and time.")
    page = serializers.IntegerField(required=False, allow_null=True)
    plain = serializers.CharField(required=False, help_text="How it reads, without its markup.")

    def to_representation(self, instance: Any) -> Any:
        return instance


class SliceSerializer(Shape):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class OptionalIntervalSerializer(Shape):
    """A figure with its 95% interval. Each is null where there is too little to tell."""

    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class IntervalSerializer(Shape):
    """A figure, with its 95% interval."""

    value = serializers.FloatField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class StepSerializer(Shape):
    name = serializers.CharField(source="label")
    done = serializers.IntegerField()
    total = serializers.IntegerField()


class JobSerializer(Shape):
    """Poll `url` until `state` is neither `waiting` nor `running`."""

    id = serializers.CharField()
    url = serializers.SerializerMethodField()
    state = OneOf(JobState)
    done = serializers.IntegerField(source="progress.done")
    failed = serializers.IntegerField(source="progress.failed")
    total = serializers.IntegerField(source="progress.total")
    step = StepSerializer(source="activity.step", allow_null=True)
    waiting_for = Maybe(help_text="Why it makes no progress, if that is known.")
    causes = serializers.ListField(source="progress.errors", child=serializers.CharField())

    def to_representation(self, instance: Work | str) -> Any:
        """A record names its job by the group alone."""
        work = Work.of(instance) if isinstance(instance, str) else instance
        return super().to_representation(work)

    def get_url(self, work: Work) -> str:
        return url_of("api-job", work.id)


def count_of_concealed() -> serializers.IntegerField:
    return serializers.IntegerField(
        help_text="Summaries that are left out, because you have yet to judge them in a campaign."
    )


def url_of(route: str, key: str) -> str:
    return settings.SITE_URL + reverse(route, args=[key])
