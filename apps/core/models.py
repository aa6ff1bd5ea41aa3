import secrets
from enum import StrEnum

from django.db import models
from django.utils import timezone

from faithreview.engine.checker.findings import ErrorType

ERROR_TYPES = [(each.value, each.label) for each in ErrorType]


def new_key() -> str:
    # The letter keeps spreadsheets from reading a key such as 123e45 as a number.
    return f"k{secrets.token_hex(8)}"


def choices_of(enum: type[StrEnum]) -> list[tuple[str, str]]:
    return [(member.value, member.replace("_", " ")) for member in enum]


class Keyed(models.Model):
    """A record that appears in addresses and exports, where its row number must not."""

    key = models.CharField(max_length=17, unique=True, default=new_key, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
