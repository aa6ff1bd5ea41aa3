"""Runs, and what the machine found: verdicts, scores and traces."""
