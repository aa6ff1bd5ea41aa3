"""Getting summaries in and verdicts out."""
