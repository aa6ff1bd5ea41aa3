"""Annotation campaigns: assignments, gold checks, agreement and adjudication."""
