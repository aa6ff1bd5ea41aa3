"""Importing these modules declares their kinds of job."""

from apps.operations.leftovers import remove_leftovers
from apps.operations.retention import apply_retention

__all__ = ["apply_retention", "remove_leftovers"]
