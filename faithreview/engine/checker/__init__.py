"""The local checker: evidence search, entailment, part checks and the verdict."""
