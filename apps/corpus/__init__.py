"""Sources, summaries, revisions and sentences, and the current state of each."""
