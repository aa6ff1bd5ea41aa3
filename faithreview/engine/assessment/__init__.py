"""Judges a metric: against known labels, and against planted defects."""
